"""A study as a folder: its tables in three formats, its predictions, and a record of its making."""

import io
import json
import shutil
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ..datasets.titles import dataset_title
from ..display import Displayed
from ..errors import HatelensError, as_user_error
from ..evaluation.results import SHIPPED_RESULTS
from ..tables.writing import to_csv, to_latex, write_table
from ..workspace.files import atomic_write
from ..workspace.folders import Workspace

FORMAT = 2
RECORD = "study.json"
FIRST_SHIPPED = "remedies-dialect"  # which the Study page opens on


@dataclass(frozen=True, repr=False)
class Study(Displayed):
    tables: dict[str, pd.DataFrame]
    record: dict[str, Any]  # title, command, configuration, versions, checksums and failures
    folder: Path

    def __repr__(self) -> str:
        return f"<Study: {self.record['title']}, with the tables {', '.join(self.tables)}>"

    @property
    def table(self) -> pd.DataFrame:
        """A row a cell; a paper's figures are in the `paper_` columns."""
        return self.tables["results"]

    @property
    def skipped(self) -> dict[str, str]:
        """What could not run, and why."""
        return self.record["skipped"]

    @property
    def shortfall(self) -> str:
        """How much of the study is missing, or nothing if it is whole."""
        planned = self.record.get("planned", 0)  # which the first release did not record
        if len(self.table) < planned:
            return f"Only {len(self.table):,} of its {planned:,} models could be trained."
        return "Some of it could not be run." if self.skipped else ""

    @property
    def notes(self) -> list[str]:
        labels = self.record.get("data_notes", {})
        return [
            f"{dataset_title(name)}: {note}" for name, notes in labels.items() for note in notes
        ] + [
            f"Test posts of {dataset_title(name)} that a model had learned, left out: {count:,}."
            for name, count in self.record.get("learned_test_posts", {}).items()
            if count
        ]


def save_study(study: Study, predictions: pd.DataFrame, reports: dict[str, str]) -> None:
    """The record goes last, so a folder that has one is whole."""
    files = {name: text.encode(errors="replace") for name, text in reports.items()}
    for name, table in study.tables.items():
        write_table(table, study.folder / f"{name}.parquet")
        files |= {f"{name}.csv": to_csv(table), f"{name}.tex": to_latex(table)}
    write_table(predictions, study.folder / "predictions.parquet")
    record = {"format": FORMAT, **study.record, "tables": list(study.tables)}
    files[RECORD] = _record_bytes(record)
    for name, content in files.items():
        with atomic_write(study.folder / name) as scratch:
            scratch.write_bytes(content)


def read_record(folder: Path) -> dict[str, Any]:
    with as_user_error(f"{folder} holds no study", OSError, ValueError, KeyError, TypeError):
        record = json.loads((folder / RECORD).read_bytes())
        if record["format"] > FORMAT:
            raise HatelensError(f"{folder.name} was saved by a newer hatelens. Upgrade to open it.")
    if record["format"] < FORMAT:
        raise HatelensError(f"{folder} is not in the format of any release. Run the study again.")
    return record


def open_study(folder: str | Path) -> Study:
    """A study that was run, by its folder; or a shipped one, by its name.

    >>> open_study("sun-builtin").tables["table-3"]
    """
    shipped = {path.parent.name: path.parent for path in SHIPPED_RESULTS.glob(f"*/{RECORD}")}
    folder = Path(folder) if Path(folder).exists() else shipped.get(str(folder), Path(folder))
    record = read_record(folder)
    with as_user_error(
        f"A table of the study in {folder} is damaged (run it again)", OSError, ValueError
    ):
        tables = {name: pd.read_parquet(folder / f"{name}.parquet") for name in record["tables"]}
    return Study(tables, record, folder)


def list_studies(workspace: Workspace) -> dict[Path, str]:
    """Each study's folder and title: the user's own, the newest first, and then those shipped."""
    mine = sorted(
        workspace.folder("studies").glob(f"*/{RECORD}"), key=lambda path: -path.stat().st_mtime
    )
    shipped = sorted(SHIPPED_RESULTS.glob(f"*/{RECORD}"), reverse=True)
    shipped.sort(key=lambda path: path.parent.name != FIRST_SHIPPED)
    found = {}
    for path in [*mine, *shipped]:
        with suppress(HatelensError):
            found[path.parent] = read_record(path.parent)["title"]
    return found


def rename_study(folder: Path, title: str, workspace: Workspace) -> None:
    """It keeps its folder, where a second run would look for it."""
    _require_own(folder, workspace)
    if not title.strip():
        raise HatelensError("A study needs a title. Type one.")
    record = read_record(folder) | {"title": title.strip()}
    with atomic_write(folder / RECORD) as scratch:
        scratch.write_bytes(_record_bytes(record))


def delete_study(folder: Path, workspace: Workspace) -> None:
    _require_own(folder, workspace)
    with as_user_error(f"Cannot delete {folder.name}", OSError):
        shutil.rmtree(folder)


def zipped_study(folder: Path) -> bytes:
    """Unpacked, it is a folder that `open_study` opens."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(filter(Path.is_file, folder.iterdir())):
            archive.write(file, f"{folder.name}/{file.name}")
    return content.getvalue()


def _require_own(folder: Path, workspace: Workspace) -> None:
    if folder.parent != workspace.folder("studies"):
        raise HatelensError("Only a study that you ran can be renamed or deleted.")


def _record_bytes(record: dict[str, Any]) -> bytes:
    return json.dumps(record, indent=1).encode() + b"\n"
