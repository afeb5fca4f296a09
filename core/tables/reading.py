"""Users' tables, read as people save them: the one reader behind every upload and command."""

import csv
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import HatelensError, as_user_error, choose, listed
from ..workspace.files import existing
from .cells import plain_name, whole_characters
from .formats import MAX_BYTES, READERS
from .rows import UNNAMED, Chunks

MAX_ROWS = 5_000_000  # in memory at once; a stream has no limit
TEXT_COLUMNS = (
    "text", "post", "tweet", "comment", "comment_text", "message", "test_case", "body", "content",
    "sentence", "full_text", "tweet_text", "post_text", "texts", "posts", "tweets", "comments",
    "messages", "sentences",
)  # fmt: skip
# Only a review's download has the first column. The second names its posts' column, if unusual.
REVIEW_MARK, TEXT_COLUMN = "decided_p_hate", "text_column"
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
    names = set(TEXT_COLUMNS)
    if text_column:
        names = {plain_name(text_column), plain_name(text_column.partition(".")[0])}
    damage = (ValueError, OSError, KeyError, SyntaxError, csv.Error, zipfile.BadZipFile)
    with as_user_error(f"Cannot read {file.name}", *damage):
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


def likely_columns(columns: Iterable[str], usual: Sequence[str]) -> list[str]:
    """The columns that could be the one meant.

    The first usual name, such as `text`, settles it. A plural counts only where nothing else does,
    since `comments` beside `post` is a count or a remark.
    """
    known = [column for column in columns if plain_name(column) in usual]
    return (
        [column for column in known if column == usual[0]]
        or [column for column in known if plain_name(column) == usual[0]]
        or [column for column in known if not plain_name(column).endswith("s")]
        or known
    )


def need_column(table: pd.DataFrame, given: str | None, usual: Sequence[str], what: str) -> str:
    """The column that was named, or else the only one with a usual name."""
    if given and (column := find_column(table, [given])) is not None:
        return column
    found = [] if given else likely_columns(table.columns, usual)
    if len(found) == 1:
        return found[0]
    fault = f"The table has no column '{given or usual[0]}'; it has: {listed(table.columns)}."
    if found:
        fault = f"The {what} could be in any of these columns: {listed(found)}."
    raise HatelensError(f"{fault} Name the {what} column (--{what}-column).")


def text_columns(table: pd.DataFrame) -> Sequence[str]:
    """The names that the column of posts may have."""
    if REVIEW_MARK in table and TEXT_COLUMN in table:
        return [*map(plain_name, table[TEXT_COLUMN].dropna().unique()[:1])] or TEXT_COLUMNS
    return TEXT_COLUMNS


def texts_of(table: pd.DataFrame, text_column: str | None = None) -> list[str]:
    """Each row's post. `tweet.full_text` names a field of the objects in the column `tweet`."""
    fields: list[str] = []
    if text_column and find_column(table, [text_column]) is None:
        outer, *inner = text_column.split(".")
        if find_column(table, [outer]) is not None:
            text_column, fields = outer, inner
    column = table[need_column(table, text_column, text_columns(table), "text")]
    cells = column.astype(object).where(column.notna(), None)
    return [whole_characters(_text_in(cell, str(column.name), fields)) for cell in cells]


def _text_in(cell: object, name: str, fields: list[str]) -> str:
    if cell is None or (isinstance(cell, dict) and not cell):
        return ""
    if isinstance(cell, dict):
        if len(found := fields[:1] or likely_columns(cell, TEXT_COLUMNS)) != 1:
            raise HatelensError(
                f"{name} holds objects, with the fields {listed(cell)}. "
                f"Name the one with the post as the text column (--text-column {name}.FIELD)."
            )
        return _text_in(cell.get(found[0]), f"{name}.{found[0]}", fields[1:])
    if fields:
        raise HatelensError(
            f"{name} has no field '{fields[0]}'. Check the text column (--text-column)."
        )
    if pd.api.types.is_list_like(cell):
        raise HatelensError(f"{name} holds lists. Give each post as one text, in a row of its own.")
    return cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)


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
