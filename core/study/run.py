"""Running a study. Finished cells are kept, so a rerun does only what is missing."""

import hashlib
import json
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from .. import __version__
from ..datasets.dataset import Dataset, load_dataset
from ..errors import HatelensError
from ..evaluation.predictions import (
    data_notes,
    held_out_posts,
    predictions_frame,
    with_scores,
    without_posts,
)
from ..progress import Progress, silent
from ..training.recipes import recipe_content, source_cards
from ..workspace.files import sole_writer
from ..workspace.folders import Workspace, default_workspace
from .cells import Cell, run_cells
from .config import Config, GridModel, load_config, require_cells
from .report import html_report, markdown_report
from .saved import RECORD, Study, read_record, save_study
from .tables import describe, tabulate_study

LIBRARIES = ("torch", "transformers", "numpy", "pandas", "scikit-learn", "statsmodels")


def run_study(
    source: str | Path,
    folder: Path | None = None,
    progress: Progress = silent,
    *,
    scheduler: str | None = None,
    workers: int | None = None,
    overwrite: bool = False,
    workspace: Workspace | None = None,
) -> Study:
    """Train, test and audit every cell. One that fails is reported, and spoils no other."""
    workspace = workspace or default_workspace()
    config = load_config(source, workspace)
    require_cells(config, workspace)
    skipped: dict[str, str] = {}
    contents = _contents(config, workspace, skipped, progress)
    datasets, frames = _data(config, [model for model, _ in contents], workspace, skipped, progress)
    settings = _portable(config)
    checksums = {name: dataset.checksum for name, dataset in datasets.items()}
    inputs = [settings, checksums, [c for _, c in contents], [f.to_csv() for f in frames.values()]]
    folder = folder or workspace.folder("studies") / _folder_name(source, inputs)
    folder = folder.expanduser()
    workspace.require_room(folder)
    _require_free(folder, settings, overwrite)

    plan = [(name, model, content) for model, content in contents for name in datasets]
    cells = [Cell(model.recipe, datasets[name], content) for name, model, content in plan]
    parts, finished = [], []
    for (name, model, _), result in zip(
        plan, run_cells(cells, workspace, scheduler, workers, progress), strict=True
    ):
        if isinstance(result, str):
            skipped[f"{_name(model)} on {name}"] = result
        else:
            table = with_scores(
                frames[name], result[frames[name].index], model.variant, model.recipe.seed
            )
            parts.append(table.assign(dataset=name, **describe(model)))
            if model not in finished:
                finished.append(model)
    if not parts:
        raise HatelensError(f"No cell could run. {next(iter(skipped.values()))}")

    progress("Testing", 0, 1)
    predictions = pd.concat(parts).sort_values(
        "dataset", key=lambda c: c.map(list(datasets).index), kind="stable", ignore_index=True
    )
    predictions = predictions if config.quote_posts else without_posts(predictions)
    record = {
        "title": config.title,
        "command": f"hatelens study {Path(source).name}",
        "config": settings,
        "data_checksums": checksums,
        "data_sizes": {
            name: d.posts["split"].value_counts().to_dict() for name, d in datasets.items()
        },
        "learned_test_posts": {
            name: len(d.split("test")) - len(frames[name]) for name, d in datasets.items()
        },
        "data_notes": {name: data_notes(d, d.split("test")) for name, d in datasets.items()},
        "credits": {name: dataset.credit for name, dataset in datasets.items()},
        "versions": {"hatelens": __version__, "python": platform.python_version()}
        | {name: version(name) for name in LIBRARIES},
        "planned": len(config.grid()) * len(config.datasets),
        "skipped": {what: _pathless(why, workspace) for what, why in skipped.items()},
    }
    study = Study(tabulate_study(config, finished, predictions, workspace), record, folder)
    reports = {"report.md": markdown_report(study), "report.html": html_report(study)}
    with sole_writer(folder):
        _require_free(folder, settings, overwrite)  # another run may have finished meanwhile
        save_study(study, predictions, reports)
    return study


def _require_free(folder: Path, settings: dict, overwrite: bool) -> None:
    if (
        (folder / RECORD).exists()
        and not overwrite
        and read_record(folder).get("config", settings) != settings
    ):
        raise HatelensError(f"{folder} holds another study. Choose another, or pass --overwrite.")


@contextmanager
def _noting(skipped: dict[str, str], what: str) -> Iterator[None]:
    try:
        yield
    except HatelensError as error:
        skipped[what] = str(error)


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
            with _noting(skipped, what):
                found.append((model, recipe_content(model.recipe, workspace, progress)))
    return found


def _data(
    config: Config,
    models: list[GridModel],
    workspace: Workspace,
    skipped: dict[str, str],
    progress: Progress,
) -> tuple[dict[str, Dataset], dict[str, pd.DataFrame]]:
    """The data sets that can be had, and their test posts with the groupings that can.

    Every model is tested on the same posts: those that no model's starting point has learned.
    """
    compared = any(model.variant != "none" for model in models)
    recipes = {tuple(model.recipe.sources): model.recipe for model in models}.values()
    starts = [card for recipe in recipes for card in source_cards(recipe, workspace)]
    datasets, frames = {}, {}
    for source in config.datasets:
        with _noting(skipped, Path(source).name):
            dataset = load_dataset(
                source,
                config.positive,
                config.split_protocol,
                text_column=config.text_column,
                label_column=config.label_column,
                hate_labels=config.hate_labels,
                label_threshold=config.label_threshold,
                progress=progress,
                workspace=workspace,
            )
            test = held_out_posts(dataset, "test", starts)
            datasets[dataset.name], frames[dataset.name] = (
                dataset,
                predictions_frame(test, [], workspace),
            )
            with _noting(skipped, f"The audit of {dataset.name}"):
                groupings = config.by or (dataset.groupings if compared else [])
                frames[dataset.name] = predictions_frame(test, groupings, workspace)
    return datasets, frames


def _name(model: GridModel) -> str:
    *names, seed = describe(model).values()
    return f"{' '.join(str(name) for name in names if name)}, seed {seed},"


def _portable(config: Config) -> dict:
    """The configuration, with files by name alone: a report should not tell where they lay."""
    settings = config.model_dump(mode="json", exclude={"published"})
    files = ("datasets", "embeddings", "biases")
    return settings | {key: [Path(name).name for name in settings[key]] for key in files}


def _pathless(message: str, workspace: Workspace) -> str:
    return message.replace(str(workspace.data), "HATELENS_DATA").replace(
        str(workspace.home), "HATELENS_HOME"
    )


def _folder_name(source: str | Path, inputs: list) -> str:
    """Other inputs get another folder, so no study takes the place of a different one."""
    return f"{Path(source).stem}-{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:6]}"
