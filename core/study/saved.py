"""A study as a folder: its tables in three formats, its predictions, and a record of its making."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ..datasets.export import to_csv, to_latex, write_table
from ..errors import HatelensError, blaming
from ..home import ASSETS, own, replacing

FORMAT = 2
RECORD = "study.json"
SHIPPED_RESULTS = ASSETS / "results"


@dataclass(frozen=True)
class Study:
    tables: dict[str, pd.DataFrame]
    record: dict[str, Any]  # title, command, configuration, versions, checksums and failures
    folder: Path

    @property
    def table(self) -> pd.DataFrame:
        """A row a cell; a paper's figures are in the `paper_` columns."""
        return self.tables["results"]

    @property
    def skipped(self) -> dict[str, str]:
        """What could not run, and why."""
        return self.record["skipped"]


def save_study(study: Study, predictions: pd.DataFrame, reports: dict[str, str]) -> None:
    """The record goes last, so a folder that has one is whole."""
    files = {name: text.encode(errors="replace") for name, text in reports.items()}
    for name, table in study.tables.items():
        write_table(table, study.folder / f"{name}.parquet")
        files |= {f"{name}.csv": to_csv(table), f"{name}.tex": to_latex(table)}
    write_table(predictions, study.folder / "predictions.parquet")
    record = {"format": FORMAT, **study.record, "tables": list(study.tables)}
    files[RECORD] = json.dumps(record, indent=1).encode() + b"\n"
    for name, content in files.items():
        with replacing(study.folder / name) as scratch:
            scratch.write_bytes(content)


def read_record(folder: Path) -> dict[str, Any]:
    with blaming(f"{folder} holds no study", OSError, ValueError, KeyError, TypeError):
        record = json.loads((folder / RECORD).read_bytes())
        if record["format"] > FORMAT:
            raise HatelensError(f"{folder.name} was saved by a newer hatelens. Upgrade to open it.")
    if record["format"] == 1:  # one table, and failures without their reasons
        record |= {"title": folder.name, "skipped": dict.fromkeys(record["skipped"], "")}
    return record


def open_study(folder: str | Path) -> Study:
    folder = Path(folder)
    record = read_record(folder)
    with blaming(
        f"A table of the study in {folder} is damaged (run it again)", OSError, ValueError
    ):
        if record["format"] == 1:
            return Study({"results": pd.read_csv(folder / "results.csv")}, record, folder)
        tables = {name: pd.read_parquet(folder / f"{name}.parquet") for name in record["tables"]}
    return Study(tables, record, folder)


def list_studies() -> dict[Path, str]:
    """Each study's folder and title: the user's own, the newest first, and then those shipped."""
    mine = sorted(own("studies").glob(f"*/{RECORD}"), key=lambda path: -path.stat().st_mtime)
    found = {}
    for path in [*mine, *sorted(SHIPPED_RESULTS.glob(f"*/{RECORD}"), reverse=True)]:
        with suppress(HatelensError):
            found[path.parent] = read_record(path.parent)["title"]
    return found
