"""Users' tables, read as people save them: the one reader behind every upload and command."""

import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import HatelensError, as_user_error, choose, listed
from ..workspace.files import existing
from .formats import MAX_BYTES, READERS, UNNAMED, Chunks, plain_name

MAX_ROWS = 5_000_000  # in memory at once; a stream has no limit
TEXT_COLUMNS = (
    "text", "post", "tweet", "comment", "comment_text", "message", "test_case", "body", "content",
    "sentence",
)  # fmt: skip
SUFFIXES = tuple(READERS)


def read_table(
    path: str | Path, text_column: str | None = None, most_rows: int = MAX_ROWS
) -> pd.DataFrame:
    """A table by its suffix, less its empty rows."""
    chunks, rows = [], 0
    for chunk in _chunks(path, text_column):
        chunks.append(chunk)
        if (rows := rows + len(chunk)) > most_rows:
            raise HatelensError(
                f"{Path(path).name} is over the limit of {most_rows:,} rows. Split it."
            )
    return pd.concat(chunks, ignore_index=True)[_survey(chunks)[0]]


def stream_table(path: str | Path, text_column: str | None = None) -> tuple[Chunks, int]:
    """The same table in pieces, and its length. Any fault in it is found before the first piece."""
    columns, rows = _survey(_chunks(path, text_column))
    return (chunk.reindex(columns=columns) for chunk in _chunks(path, text_column)), rows


def _chunks(path: str | Path, text_column: str | None) -> Chunks:
    file, empty = existing(path), True
    read = choose(READERS, file.suffix, "reader for files that end in")
    if file.stat().st_size > MAX_BYTES:
        raise HatelensError(f"{file.name} is over the limit of {MAX_BYTES >> 30} GB. Split it.")
    names = {plain_name(text_column)} if text_column else set(TEXT_COLUMNS)
    with (
        as_user_error(
            f"Cannot read {file.name}", ValueError, OSError, KeyError, zipfile.BadZipFile
        ),
        as_user_error(f"{file.name} mixes encodings (save it again as UTF-8)", UnicodeDecodeError),
    ):
        for chunk in read(file, names):
            empty = False
            yield chunk
    if empty:
        raise HatelensError(
            f"{file.name} has no rows. It needs a header, then a row for each post."
        )


def _survey(chunks: Iterable[pd.DataFrame]) -> tuple[list[str], int]:
    """The columns that have a name or a content, and the number of rows."""
    used: dict[str, bool] = {}
    rows = 0
    for chunk in chunks:
        rows += len(chunk)
        for name in chunk.columns:
            used[name] = used.get(name) or not name.startswith(UNNAMED) or any(chunk[name] != "")
    return [name for name in used if used[name]], rows


def find_column(table: pd.DataFrame, names: Sequence[str]) -> str | None:
    """The first of `names` that the table has, in any letter case."""
    columns = {plain_name(column): column for column in reversed(table.columns)}
    found = (name if name in table else columns.get(plain_name(name)) for name in names)
    return next((column for column in found if column is not None), None)


def need_column(table: pd.DataFrame, given: str | None, usual: Sequence[str], what: str) -> str:
    column = find_column(table, [given] if given else usual)
    if column is None:
        raise HatelensError(
            f"The table has no column '{given or usual[0]}'; it has: {listed(table.columns)}. "
            f"Name the {what} column (--{what}-column)."
        )
    return column


def texts_of(table: pd.DataFrame, text_column: str | None = None) -> list[str]:
    column = table[need_column(table, text_column, TEXT_COLUMNS, "text")]
    return [str(cell) for cell in column.astype(object).where(column.notna(), "")]


def with_columns(table: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """Both side by side. A user's column whose name is needed gets the suffix `_input`."""
    for name in added.columns.intersection(table.columns):
        free = name
        while free in table:
            free += "_input"
        table = table.rename(columns={name: free})
    return pd.concat([table, added], axis=1)


def as_numbers(cells: pd.Series) -> pd.Series:
    """Cells as numbers, with a decimal point or comma, or a per cent sign. Any other is NaN."""
    if cells.dtype.kind in "iuf":
        return cells.astype(float)
    text = cells.astype("string").fillna("").str.normalize("NFKC")
    text = text.str.replace(r"\s", "", regex=True)
    numbers = pd.to_numeric(text.str.rstrip("%").str.replace(",", "."), errors="coerce")
    return numbers.astype(float) / np.where(text.str.endswith("%"), 100, 1)


def numbers_of(cells: pd.Series) -> pd.Series:
    """As `as_numbers`, but a cell that is neither blank nor a number is an error."""
    numbers = as_numbers(cells)
    if (wrong := numbers.isna() & (cells.astype("string").fillna("").str.strip() != "")).any():
        raise HatelensError(
            f"Row {wrong.argmax() + 1} has '{listed(cells[wrong].head(1))}' under {cells.name}. "
            "Put a number there."
        )
    return numbers
