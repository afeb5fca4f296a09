"""Users' tables, read as people save them."""

import csv
import io
import json
import zipfile
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from ..errors import HatelensError, blaming, choose, listed
from ..files import read_text
from ..home import existing
from ..text import MAX_CHARACTERS

MAX_BYTES = 2 << 30
TEXT_COLUMNS = (
    "text", "post", "tweet", "comment", "comment_text", "message", "test_case", "body", "content",
    "sentence",
)  # fmt: skip
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".parquet")

csv.field_size_limit(4 * MAX_CHARACTERS)


def read_table(path: str | Path, text_column: str | None = None) -> pd.DataFrame:
    """A table by its suffix, less its empty rows. Cells of text files stay exactly as typed."""
    file = existing(path)
    suffix = choose({s: s for s in SUFFIXES}, file.suffix, "reader for files that end in")
    if file.stat().st_size > MAX_BYTES:
        raise HatelensError(f"{file.name} is over the limit of {MAX_BYTES >> 30} GB. Split it.")
    names = {_plain(text_column)} if text_column else set(TEXT_COLUMNS)
    with blaming(f"Cannot read {file.name}", ValueError, OSError, KeyError, zipfile.BadZipFile):
        if suffix == ".parquet":
            table = pd.read_parquet(file, dtype_backend="numpy_nullable")
            table = table.reset_index(drop=not any(table.index.names))
        elif suffix == ".jsonl":
            table = _from_json_lines(read_text(file))
        elif suffix == ".xlsx":
            sheet = pd.read_excel(file, header=None, dtype=str, keep_default_na=False)
            table = _from_rows(sheet.to_numpy().tolist(), names)
        else:
            table = _from_delimited(read_text(file), names, lines=suffix == ".txt")
    if table.empty:
        raise HatelensError(
            f"{file.name} has no rows. It needs a header, then a row for each post."
        )
    return table


def find_column(table: pd.DataFrame, names: Sequence[str]) -> str | None:
    """The first of `names` that the table has, in any letter case."""
    columns = {_plain(column): column for column in reversed(table.columns)}
    found = (name if name in table else columns.get(_plain(name)) for name in names)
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


def _plain(name: object) -> str:
    return "_".join(str(name).lower().replace("-", " ").split())


def _from_json_lines(content: str) -> pd.DataFrame:
    records = []
    for number, line in enumerate(content.split("\n"), 1):
        if line.strip():
            with blaming(
                f"Line {number} is not JSON (put one object on each line)",
                ValueError,
                RecursionError,
            ):
                records.append(json.loads(line))
            if not isinstance(records[-1], dict):
                raise HatelensError(f'Line {number} is not an object such as {{"text": "…"}}.')
    return pd.DataFrame(records, dtype=object)


def _from_delimited(content: str, names: set[str], lines: bool) -> pd.DataFrame:
    def fit(separator: str) -> tuple[int, int]:
        top = list(islice(csv.reader(io.StringIO(content[:100_000], ""), delimiter=separator), 50))
        named = _named_header(top, names)
        return (0 if named is None else len(top[named]), sum(len(row) > 1 for row in top))

    separator = max("\t" if lines else ",;\t|", key=fit)
    width = fit(separator)[0]
    if lines and width < 2:
        posts = [line.rstrip("\r") for line in content.split("\n") if line.strip()]
        return pd.DataFrame({"text": posts[bool(posts) and _plain(posts[0]) in names :]})
    # In a single column, a comma is part of the post.
    reader = csv.reader(
        io.StringIO(content, ""), delimiter="\0" if width == 1 else separator, strict=True
    )
    try:
        return _from_rows(list(reader), names)
    except csv.Error as error:
        raise HatelensError(
            f"A quotation mark is out of place at or before line {reader.line_num} ({error}). "
            'Put a cell that holds one in quotes, and double it: "she said ""no""".'
        ) from error


def _named_header(rows: list[list[str]], names: set[str]) -> int | None:
    """The row that names a text column, and has only titles (which are narrower) above it."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows[:20]]
    found = [
        i
        for i, width in enumerate(widths)
        if names & set(map(_plain, rows[i])) and max(widths[:i], default=0) < max(2, width)
    ]
    return next((i for i in found if widths[i] > 1), found[0] if found else None)


def _from_rows(rows: list[list[str]], names: set[str]) -> pd.DataFrame:
    """Find the header under any title, and check that each row fits it."""
    filled = [(number, row) for number, row in enumerate(rows, 1) if "".join(row).strip()]
    if not filled:
        return pd.DataFrame()
    top = [row for _, row in filled[:50]]
    start = _named_header(top, names)
    if start is None:
        counts = [sum(bool(cell.strip()) for cell in row) for row in top]
        start = next(i for i, count in enumerate(counts) if count >= min(2, max(counts)))
    header = [cell.strip() for cell in top[start]]
    # Files that were joined end to end repeat their header.
    body = [(n, row) for n, row in filled[start + 1 :] if row != top[start] or len(row) == 1]
    for number, row in body:
        if "".join(row[len(header) :]).strip():
            raise HatelensError(
                f"Row {number} has {len(row)} cells, but the header has {len(header)}. "
                "Put quotes around a post that holds the separator."
            )
    if twice := [name for name, count in Counter(header).items() if name and count > 1]:
        raise HatelensError(f"More than one column is called {listed(twice)}. Rename one.")
    cells = [(row + [""] * len(header))[: len(header)] for _, row in body]
    table = pd.DataFrame(cells, columns=[n or f"column {i}" for i, n in enumerate(header, 1)])
    return table.loc[:, [bool(n) or table.iloc[:, i].any() for i, n in enumerate(header)]]
