"""Each kind of table file as a stream of small tables. Cells of text files stay as typed."""

import csv
import json
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

import pandas as pd
import pyarrow.parquet as pq

from ..errors import HatelensError, as_user_error, listed
from ..text.words import CHUNK, MAX_CHARACTERS
from ..workspace.text_files import most_unpacked, open_text

T = TypeVar("T")
Chunks = Iterator[pd.DataFrame]
MAX_BYTES = 2 << 30
UNNAMED = "column "  # and its number

csv.field_size_limit(4 * MAX_CHARACTERS)


def plain_name(name: object) -> str:
    return "_".join(str(name).lower().replace("-", " ").split())


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    stream = iter(items)
    return iter(lambda: list(islice(stream, CHUNK)), [])


def _check_unpacked(path: Path, size: int) -> None:
    if size > (limit := min(MAX_BYTES, most_unpacked(path))):
        raise HatelensError(
            f"{path.name} unpacks to over {limit >> 20:,} MB, its limit. Save it as CSV."
        )


def _parquet(path: Path, names: set[str]) -> Chunks:
    file = pq.ParquetFile(path)
    _check_unpacked(
        path, sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups))
    )
    for batch in file.iter_batches(CHUNK):
        table = batch.to_pandas(integer_object_nulls=True)
        yield table.reset_index(drop=not any(table.index.names))


def _json_lines(path: Path, names: set[str]) -> Chunks:
    def record(number: int, line: str) -> dict:
        fault = f"Line {number} is not JSON (put one object on each line)"
        with as_user_error(fault, ValueError, RecursionError):
            value = json.loads(line)
        if not isinstance(value, dict):
            raise HatelensError(f'Line {number} is not an object such as {{"text": "…"}}.')
        return value

    with open_text(path) as file:
        records = (record(number, line) for number, line in enumerate(file, 1) if line.strip())
        yield from (pd.DataFrame(batch, dtype=object) for batch in _batches(records))


def _excel(path: Path, names: set[str]) -> Chunks:
    with zipfile.ZipFile(path) as archive:
        _check_unpacked(path, sum(member.file_size for member in archive.infolist()))
    book = pd.read_excel(path, None, header=None, dtype=str, keep_default_na=False)
    sheets = {name: sheet.to_numpy().tolist() for name, sheet in book.items() if len(sheet)}
    headed = [name for name, rows in sheets.items() if _named_header(rows, names) is not None]
    if len(headed := headed or list(sheets)) > 1:
        raise HatelensError(
            f"{path.name} has tables on several sheets: {listed(headed)}. Save one by itself."
        )
    return _from_rows(sheets[headed[0]] if headed else [], names)


def _delimited(path: Path, names: set[str]) -> Chunks:
    """A `.txt` file is a post a line, unless it has a tab-separated header."""
    lines = path.suffix.lower() == ".txt"
    with open_text(path) as file:
        head = file.readlines(100_000)

        def survey(separator: str) -> tuple[int, int, list[str]]:
            """The header's width, the rows that the separator splits, and the header."""
            top = list(islice(csv.reader(head, delimiter=separator), 50))
            named = _named_header(top, names)
            header = [] if named is None else top[named]
            return len(header), sum(len(row) > 1 for row in top), header

        separator = max("\t" if lines else ",;\t|", key=lambda mark: survey(mark)[:2])
        (width, _, header), every = survey(separator), chain(head, file)
        if lines and width < 2:
            posts = (line.rstrip("\r\n") for line in every if line.strip())
            first = [post for post in islice(posts, 1) if plain_name(post) not in names]
            yield from (pd.DataFrame({"text": batch}) for batch in _batches(chain(first, posts)))
            return
        # In a single column, a comma is part of the post.
        spaced = width > 1 and all(cell.startswith(" ") for cell in header[1:])  # "id, text"
        reader = csv.reader(
            every, delimiter="\0" if width == 1 else separator, skipinitialspace=spaced, strict=True
        )
        try:
            yield from _from_rows(reader, names)
        except csv.Error as error:
            raise HatelensError(
                f"A quotation mark is out of place at or before line {reader.line_num} ({error}). "
                'Put a cell that holds one in quotes, and double it: "she said ""no""".'
            ) from error


def _named_header(rows: list[list[str]], names: set[str]) -> int | None:
    """The row that names a known column, and has only titles (which are narrower) above it."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows[:20]]
    found = [
        i
        for i, width in enumerate(widths)
        if names & set(map(plain_name, rows[i])) and max(widths[:i], default=0) < max(2, width)
    ]
    return next((i for i in found if widths[i] > 1), found[0] if found else None)


def _from_rows(rows: Iterable[list[str]], names: set[str]) -> Chunks:
    """Find the header under any title, and check that each row fits it."""
    filled = ((number, row) for number, row in enumerate(rows, 1) if "".join(row).strip())
    if not (head := list(islice(filled, 50))):
        return
    top = [row for _, row in head]
    start = _named_header(top, names)
    if start is None:
        counts = [sum(bool(cell.strip()) for cell in row) for row in top]
        start = next(i for i, count in enumerate(counts) if count >= min(2, max(counts)))
    header = [cell.strip() for cell in top[start]]
    if twice := [name for name, count in Counter(header).items() if name and count > 1]:
        raise HatelensError(f"More than one column is called {listed(twice)}. Rename one.")
    width = len(header)

    def fitted(number: int, row: list[str]) -> list[str]:
        if "".join(row[width:]).strip():
            raise HatelensError(
                f"Row {number} has {len(row)} cells, but the header has {width}. "
                "Put quotes around a post that holds the separator."
            )
        return (row + [""] * width)[:width]

    # Files that were joined end to end repeat their header.
    body = (
        fitted(number, row)
        for number, row in chain(head[start + 1 :], filled)
        if width == 1 or [row[0].lstrip("\ufeff"), *row[1:]] != top[start]
    )
    columns = [name or f"{UNNAMED}{i}" for i, name in enumerate(header, 1)]
    yield from (pd.DataFrame(batch, columns=columns) for batch in _batches(body))


# Each takes a file, and the names by which a header is known.
READERS: dict[str, Callable[[Path, set[str]], Chunks]] = {
    ".csv": _delimited,
    ".tsv": _delimited,
    ".txt": _delimited,
    ".xlsx": _excel,
    ".jsonl": _json_lines,
    ".parquet": _parquet,
}
