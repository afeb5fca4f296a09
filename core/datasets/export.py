"""Tables into files, written so that users' text stays text."""

import csv
import io
import json
from pathlib import Path

import pandas as pd
import regex

from ..errors import blaming, choose
from ..home import replacing

_FORMULA = regex.compile(r"(?!-\d+([.,]\d+)?$)\s*[-=+@]")  # but not a negative number


def to_json_lines(table: pd.DataFrame) -> bytes:
    text = table.to_json(
        orient="records", lines=True, force_ascii=False, date_format="iso", double_precision=15
    )
    return text.encode(errors="backslashreplace")


def to_csv(table: pd.DataFrame) -> bytes:
    """CSV in which no cell can run as a formula: such a cell gets a leading apostrophe."""
    out, cells = io.StringIO(), table.astype(object).where(table.notna(), "")
    csv.writer(out).writerows(map(_inert, row) for row in [table.columns, *cells.to_numpy()])
    return out.getvalue().encode(errors="backslashreplace")


def _inert(cell: object) -> object:
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return "'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell


def to_parquet(table: pd.DataFrame) -> bytes:
    return table.to_parquet(index=False)


_WRITERS = {".csv": to_csv, ".jsonl": to_json_lines, ".parquet": to_parquet}


def check_writable(path: Path | None) -> None:
    """Refuse a suffix before the long work, not after it."""
    if path:
        choose(_WRITERS, path.suffix, "writer for files that end in")


def write_table(table: pd.DataFrame, path: Path) -> None:
    check_writable(path)
    with replacing(path) as scratch, blaming(f"Cannot write {path}", ValueError, TypeError):
        scratch.write_bytes(_WRITERS[path.suffix.lower()](table))
