"""Rows of a text file or a sheet into tables: where the header is, and what fits it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

import pandas as pd

from ..errors import HatelensError, listed
from ..text.words import CHUNK
from .cells import plain_name

T = TypeVar("T")
Row = list[str]
Chunks = Iterator[pd.DataFrame]
UNNAMED = "column "  # and its number
TOP = 50  # rows among which the header is looked for
_FENCE = re.compile(r"```[a-z]*")
_NUMBER = re.compile(r"\s*-?\d+([.,]\d+)?\s*")


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    stream = iter(items)
    return iter(lambda: list(islice(stream, CHUNK)), [])


def width(row: Row) -> int:
    """The place of the last cell that is filled."""
    return max((place for place, cell in enumerate(row, 1) if cell.strip()), default=0)


def _span(row: Row) -> int:
    """The filled cells, with any blank ones before them: an index column often has no name."""
    filled = [place for place, cell in enumerate(row) if cell.strip()]
    return filled[0] + len(filled) if filled else 0


def is_named(row: Row, names: set[str]) -> bool:
    return not names.isdisjoint(map(plain_name, row))


def find_header(top: list[Row], names: set[str]) -> int:
    """The first row that is filled, unless that is plainly a title: no post may pass for it."""
    widths = [_span(row) for row in top]
    first = next((i for i, filled in enumerate(widths) if filled), 0)

    def is_under_title(i: int) -> bool:
        above, below = max(widths[:i]), [filled for filled in widths[i + 1 :] if filled]
        if widths[i] == 1:
            return above == 1 and not widths[i - 1]
        return (
            widths[i] > above
            and not any(map(_NUMBER.fullmatch, top[i]))
            and 2 * sum(filled > 1 for filled in below) > len(below)
        )

    later = [i for i in range(first + 1, len(top)) if widths[i] and is_under_title(i)]
    # In "well, ok" the comma is a post's, and the row above it is no title.
    tight = [i for i in later if widths[i] > 1 and not any(cell[:1] == " " for cell in top[i])]
    under_lines = [i for i in tight if max(widths[:i]) == 1]
    if is_named(top[first], names):
        return next((i for i in under_lines if is_named(top[i], names)), first)
    return next(chain((i for i in later if is_named(top[i], names)), under_lines), first)


def is_fence(row: Row) -> bool:
    """Whether it is a line such as ```csv, which comes along when a table is copied from a chat."""
    return len(row) == 1 and _FENCE.fullmatch(row[0].strip()) is not None


def from_rows(rows: Iterable[tuple[int, Row]], names: set[str], unit: str = "Line") -> Chunks:
    """Numbered rows as tables, less any title, empty rows and Markdown fence."""
    stream = ((number, row) for number, row in rows if not is_fence(row))
    top = list(islice(stream, TOP))
    if not top:
        return
    start = find_header([row for _, row in top], names)
    typed = top[start][1]
    header = [cell.strip() for cell in typed]
    if twice := [name for name, count in Counter(header).items() if name and count > 1]:
        raise HatelensError(f"More than one column is called {listed(twice)}. Rename one.")
    # Files that were joined end to end repeat their header.
    body = (
        (number, row)
        for number, row in chain(top[start + 1 :], stream)
        if "".join(row).strip()
        and (len(typed) == 1 or [row[0].lstrip("\ufeff"), *row[1:]] != typed)
    )
    columns = [name or f"{UNNAMED}{i}" for i, name in enumerate(header, 1)]
    for batch in batches(_fitted(body, header, unit)):
        yield pd.DataFrame(batch, columns=columns)


def _fitted(rows: Iterable[tuple[int, Row]], header: Row, unit: str) -> Iterator[Row]:
    """A row may leave its last cells off, unless it looks like one half of a row."""
    size, named, previous = len(header), width(header), 0
    for number, row in rows:
        if "".join(row[size:]).strip():
            raise HatelensError(
                f"{unit} {number} has {len(row)} cells, but the header has {size}. "
                "Put quotes around a post that holds the separator."
            )
        if len(row) < named and (len(row) == 1 or previous + len(row) == named + 1):
            raise HatelensError(
                f"{unit} {number} has only {len(row)} of the header's {named} cells. "
                "Put quotes around a post that holds a line break, or add the missing cells."
            )
        previous = len(row)
        yield (row + [""] * size)[:size]
