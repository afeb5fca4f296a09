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
from ..audit.sources import frame, usual_ways, without_posts
from ..datasets.dataset import Dataset, load_dataset
from ..errors import HatelensError
from ..home import data_home, home, own
from ..progress import Progress, silent
from .cells import Cell, content_of, run_cells
from .config import Config, Model, load_config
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
) -> Study:
    """Train, test and audit every cell. One that fails is reported, and spoils no other."""
    config = load_config(source)
    skipped: dict[str, str] = {}
    contents = _contents(config, skipped, progress)
    datasets, frames = _data(
        config, any(m.variant != "none" for m, _ in contents), skipped, progress
    )
    settings = _portable(config)
    checksums = {name: dataset.checksum for name, dataset in datasets.items()}
    inputs = [settings, checksums, [c for _, c in contents], [f.to_csv() for f in frames.values()]]
    folder = folder or own("studies") / _folder_name(source, inputs)
    if (
        (folder / RECORD).exists()
        and not overwrite
        and read_record(folder).get("config", settings) != settings
    ):
        raise HatelensError(f"{folder} holds another study. Choose another, or pass --overwrite.")

    plan = [(name, model, content) for model, content in contents for name in datasets]
    cells = [Cell(model.recipe, datasets[name], content) for name, model, content in plan]
    parts, finished = [], []
    for (name, model, _), result in zip(
        plan, run_cells(cells, scheduler, workers, progress), strict=True
    ):
        if isinstance(result, str):
            skipped[f"{_name(model)} on {name}"] = result
        else:
            parts.append(frames[name].assign(p_hate=result, dataset=name, **describe(model)))
            finished += [model] * (model not in finished)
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
        "credits": {name: dataset.credit for name, dataset in datasets.items()},
        "versions": {"hatelens": __version__, "python": platform.python_version()}
        | {name: version(name) for name in LIBRARIES},
        "skipped": {what: _pathless(why) for what, why in skipped.items()},
    }
    study = Study(tabulate_study(config, finished, predictions), record, folder)
    reports = {"report.md": markdown_report(study), "report.html": html_report(study)}
    save_study(study, predictions, reports)
    return study


@contextmanager
def _noting(skipped: dict[str, str], what: str) -> Iterator[None]:
    try:
        yield
    except HatelensError as error:
        skipped[what] = str(error)


def _contents(
    config: Config, skipped: dict[str, str], progress: Progress
) -> list[tuple[Model, str]]:
    """The models whose embedding or encoder can be had. One that cannot is asked for only once."""
    found = []
    for model in config.grid():
        about = describe(model)
        basis = str(about["embedding"] or about["encoder"] or model.label)
        what = basis if model.variant == "none" else f"{basis}, {model.variant}"
        if not {basis, what} & set(skipped):
            with _noting(skipped, what):
                found.append((model, content_of(model.recipe, config.split_protocol, progress)))
    return found


def _data(
    config: Config, compared: bool, skipped: dict[str, str], progress: Progress
) -> tuple[dict[str, Dataset], dict[str, pd.DataFrame]]:
    """The data sets that can be had, and their test posts with the groupings that can."""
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
                progress=progress,
            )
            test = dataset.split("test")
            datasets[dataset.name], frames[dataset.name] = dataset, frame(test, [])
            with _noting(skipped, f"The audit of {dataset.name}"):
                frames[dataset.name] = frame(
                    test, config.by or (usual_ways(dataset) if compared else [])
                )
    return datasets, frames


def _name(model: Model) -> str:
    *names, seed = describe(model).values()
    return f"{' '.join(str(name) for name in names if name)}, seed {seed},"


def _portable(config: Config) -> dict:
    """The configuration, with files by name alone: a report should not tell where they lay."""
    settings = config.model_dump(mode="json", exclude={"published"})
    files = ("datasets", "embeddings", "biases")
    return settings | {key: [Path(name).name for name in settings[key]] for key in files}


def _pathless(message: str) -> str:
    return message.replace(str(data_home()), "HATELENS_DATA").replace(str(home()), "HATELENS_HOME")


def _folder_name(source: str | Path, inputs: list) -> str:
    """Other inputs get another folder, so no study takes the place of a different one."""
    return f"{Path(source).stem}-{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:6]}"
