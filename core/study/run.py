"""Running a study. Finished cells are kept, so a rerun does only what is missing."""

import hashlib
import json
import platform
import shlex
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from .. import __version__
from ..datasets.dataset import Data
from ..detectors.loading import load_detector
from ..errors import HatelensError
from ..evaluation.predictions import data_notes, without_posts
from ..progress import Progress, silent
from ..training.recipes import recipe_content, source_cards
from ..workspace.files import sole_writer
from ..workspace.folders import Workspace, default_workspace
from ..workspace.jobs import command_options
from .cells import Cell, run_cells
from .config import FILES, Config, GridModel, load_config, require_cells
from .data import HeldOut, load_data, name_of, noting
from .report import html_report, markdown_report
from .saved import RECORD, Study, read_record, save_study
from .tables import describe, tabulate_study

LIBRARIES = ("torch", "transformers", "numpy", "pandas", "scikit-learn", "statsmodels")


def run_study(
    source: str | Path | Mapping[str, Any],
    folder: str | Path | None = None,
    progress: Progress = silent,
    *,
    datasets: Sequence[Data] = (),
    scheduler: str | None = None,
    workers: int | None = None,
    overwrite: bool = False,
    workspace: Workspace | None = None,
) -> Study:
    """Train, test and audit every cell. One that fails is reported, and spoils no other.

    `source` is a study's name, its file, or a dict of the same keys. `datasets` replace its own.

    >>> run_study({"models": {"svm": {}}}, datasets=[posts]).table
    """
    workspace = workspace or default_workspace()
    config, command = _configured(source, datasets, workspace)
    require_cells(config, workspace)
    skipped: dict[str, str] = {}
    contents = _contents(config, workspace, skipped, progress)
    pretrained = {}
    for name in config.pretrained:
        with noting(skipped, name):
            pretrained[name] = load_detector(name, workspace=workspace)
    recipes = {tuple(model.recipe.sources): model.recipe for model, _ in contents}.values()
    earlier = [card for recipe in recipes for card in source_cards(recipe, workspace)]
    earlier += [detector.card for detector in pretrained.values()]
    sources = datasets or config.datasets
    training, tests = load_data(config, sources, earlier, workspace, skipped, progress)
    record = _record(config, command, tests)
    inputs = [record["config"], record["data_checksums"], [c for _, c in contents]]
    inputs.append([test.frame.to_csv() for test in tests])
    folder = Path(folder or workspace.folder("studies") / _folder_name(source, inputs)).expanduser()
    workspace.require_room(folder)
    _require_free(folder, record["config"], overwrite)

    own = {name: [test for test in tests if test.trained_on == name] for name in training}
    texts = {name: _texts(found) for name, found in own.items()}
    plan = [(name, model, content) for model, content in contents for name in training]
    cells = [Cell(model.recipe, training[name], c, texts[name]) for name, model, c in plan]
    parts, finished = [], []
    for (name, model, _), result in zip(
        plan, run_cells(cells, workspace, scheduler, workers, progress), strict=True
    ):
        if isinstance(result, str):
            skipped[f"{_name(model)} on {name}"] = result
            continue
        for test in own[name]:
            table = test.scored(pd.Series(result, texts[name]), model.variant, model.recipe.seed)
            parts.append(table.assign(**describe(model)))
        if model not in finished:
            finished.append(model)
    for name, detector in pretrained.items():
        scores = pd.Series(detector.predict(_texts(tests), progress), _texts(tests))
        about = {"model": name, "embedding": "", "encoder": ""}
        parts += [test.scored(scores, "none", 0).assign(**about) for test in tests]
    if not parts:
        raise HatelensError(f"No cell could run. {next(iter(skipped.values()))}")

    progress("Testing", 0, 1)
    order = [test.name for test in tests]
    predictions = pd.concat(parts).sort_values(
        "dataset", key=lambda c: c.map(order.index), kind="stable", ignore_index=True
    )
    predictions = predictions if config.quote_posts else without_posts(predictions)
    record["skipped"] = {what: _pathless(why, workspace) for what, why in skipped.items()}
    study = Study(tabulate_study(config, finished, predictions, workspace), record, folder)
    reports = {"report.md": markdown_report(study), "report.html": html_report(study)}
    with sole_writer(folder):
        _require_free(folder, record["config"], overwrite)  # another run may have just finished
        save_study(study, predictions, reports)
    return study


def _configured(
    source: str | Path | Mapping[str, Any], datasets: Sequence[Data], workspace: Workspace
) -> tuple[Config, str]:
    """The study, and the command that runs it."""
    names = [name_of(data) for data in datasets]
    given = {"datasets": names} if names else {}
    if isinstance(source, Mapping):
        return load_config({**source, **given}, workspace), "hatelens study study.toml"
    config = load_config(dict(load_config(source, workspace)) | given, workspace)
    options = command_options(dataset=names)
    return config, shlex.join(["hatelens", "study", Path(source).name, *options])


def _texts(tests: list[HeldOut]) -> list[str]:
    return list(dict.fromkeys(text for test in tests for text in test.texts))


def _record(config: Config, command: str, tests: list[HeldOut]) -> dict[str, Any]:
    sets = {test.dataset.name: test.dataset for test in tests}
    places = sum(1 + len(config.others(name)) for name in config.datasets)
    return {
        "title": config.title,
        "command": command,
        "config": _portable(config),
        "data_checksums": {name: dataset.checksum for name, dataset in sets.items()},
        "data_sizes": {name: d.posts["split"].value_counts().to_dict() for name, d in sets.items()},
        "learned_test_posts": {test.name: test.learned for test in tests},
        "data_notes": {name: data_notes(d, d.posts) for name, d in sets.items()},
        "credits": {name: dataset.credit for name, dataset in sets.items()},
        "versions": {"hatelens": __version__, "python": platform.python_version()}
        | {name: version(name) for name in LIBRARIES},
        "planned": (len(config.grid()) + len(config.pretrained)) * places,
    }


def _require_free(folder: Path, settings: dict, overwrite: bool) -> None:
    if (
        (folder / RECORD).exists()
        and not overwrite
        and read_record(folder).get("config", settings) != settings
    ):
        raise HatelensError(f"{folder} holds another study. Choose another, or pass --overwrite.")


def _contents(
    config: Config, workspace: Workspace, skipped: dict[str, str], progress: Progress
) -> list[tuple[GridModel, str]]:
    """The models whose embedding or encoder can be had. One that cannot is asked for only once."""
    found = []
    for model in config.grid():
        about = describe(model)
        basis = str(about["embedding"] or about["encoder"] or model.label)
        what = basis if model.variant == "none" else f"{basis}, {model.variant}"
        if not {basis, what} & set(skipped):
            with noting(skipped, what):
                found.append((model, recipe_content(model.recipe, workspace, progress)))
    return found


def _name(model: GridModel) -> str:
    *names, seed = describe(model).values()
    return f"{' '.join(str(name) for name in names if name)}, seed {seed},"


def _portable(config: Config) -> dict:
    """The configuration, with files by name alone: a report should not tell where they lay."""
    settings = config.model_dump(mode="json", exclude={"published"})
    files = (key for key in FILES if key in settings)
    return settings | {key: [Path(name).name for name in settings[key]] for key in files}


def _pathless(message: str, workspace: Workspace) -> str:
    return message.replace(str(workspace.data), "HATELENS_DATA").replace(
        str(workspace.home), "HATELENS_HOME"
    )


def _folder_name(source: str | Path | Mapping, inputs: list) -> str:
    """Other inputs get another folder, so no study takes the place of a different one."""
    stem = "study" if isinstance(source, Mapping) else Path(source).stem
    return f"{stem}-{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:6]}"
