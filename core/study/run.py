"""Running a study. Finished cells are kept, so a rerun does only what is missing."""

import json
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from ..datasets.dataset import load_dataset
from ..datasets.export import write_table
from ..errors import HatelensError
from ..home import home, replacing
from ..models.kinds import KINDS
from ..models.predictions import scores
from ..progress import Progress, silent
from .cells import run_cell
from .config import Config, load_config
from .report import KEYS, report


@dataclass(frozen=True)
class Study:
    table: pd.DataFrame  # a row a cell; a paper's figures are in the `paper_` columns
    skipped: dict[str, str]  # what could not run, and why
    folder: Path


def run_study(source: str | Path, folder: Path | None = None, progress: Progress = silent) -> Study:
    """Train and test every cell. One that fails is reported, and spoils no other."""
    config = load_config(source)
    recipes, rows, checksums, skipped = config.recipes(), [], {}, {}
    for name in config.datasets:
        try:
            dataset = load_dataset(name, config.positive, config.splits, progress=progress)
        except HatelensError as error:
            skipped[name] = str(error)
            continue
        checksums[name] = dataset.checksum
        for label, recipe in recipes:
            encoder = recipe.encoder if "encoder" in KINDS[recipe.kind].options else ""
            cell = {"dataset": name, "encoder": encoder, "model": label, "seed": recipe.seed}
            try:
                predictions = run_cell(recipe, dataset, progress)
                rows.append(cell | {"n": len(predictions)} | scores(predictions))
            except HatelensError as error:
                if str(error) not in skipped.values():
                    skipped[f"{encoder or label} on {name}"] = str(error)
    if not rows:
        raise HatelensError(f"No cell could run. {next(iter(skipped.values()))}")
    table = _beside_published(pd.DataFrame(rows), config)
    study = Study(table, skipped, folder or home("studies") / Path(source).stem)
    _save(study, config, f"hatelens study {Path(source).name}", checksums)
    return study


def _beside_published(table: pd.DataFrame, config: Config) -> pd.DataFrame:
    if not config.published:
        return table
    paper = pd.DataFrame(config.published).rename(
        columns=lambda c: c if c in KEYS else f"paper_{c}"
    )
    return table.merge(paper, how="left", on=[key for key in KEYS if key in paper])


def _save(study: Study, config: Config, command: str, checksums: dict[str, str]) -> None:
    record = {
        "format": 1,
        "command": command,
        "data_checksums": checksums,
        "versions": {name: version(name) for name in ("torch", "transformers", "scikit-learn")},
        "skipped": list(study.skipped),
    }
    files = {
        "study.json": json.dumps(record, indent=1),
        "report.md": report(config, study.table, list(study.skipped)),
    }
    write_table(study.table, study.folder / "results.csv")
    for name, text in files.items():
        with replacing(study.folder / name) as scratch:
            scratch.write_text(text + "\n", "utf-8")
