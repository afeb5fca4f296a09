"""CSV, TSV and plain text files."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from ..errors import HatelensError
from ..text.words import MAX_CHARACTERS
from ..workspace.text_files import open_text
from .cells import plain_name, unguarded
from .rows import TOP, Chunks, Row, batches, find_header, from_rows, is_fence, is_named, width

_NO_SEPARATOR = "\uffff"  # which Unicode keeps out of text

csv.field_size_limit(4 * MAX_CHARACTERS)


def read_delimited(path: Path, names: set[str]) -> Chunks:
    """A `.txt` file is a post a line, unless it has a tab-separated header."""
    with open_text(path) as file:
        head = [line[:MAX_CHARACTERS] for line in islice(file, 4 * TOP) if not is_fence([line])]
    marks = {".txt": "\t", ".tsv": "\t,;|"}.get(path.suffix.lower(), ",;\t|")
    separator, header = _separator(head, marks, names)
    if marks == "\t" and not (len(header) > 1 and is_named(header, names)):
        return _lines(path, names)
    tabs = separator == "\t" if len(header) > 1 else marks.startswith("\t")
    if tabs and _quotes_are_text(path, header):
        return from_rows(_split_at_tabs(path), names)
    if len(header) < 2:  # in a single column, a comma is part of the post
        return from_rows(_quoted(path, _NO_SEPARATOR), names)
    spaced = all(cell.startswith(" ") for cell in header[1:])  # "id, text"
    return from_rows(_quoted(path, separator, spaced), names)


def _separator(head: list[str], marks: str, names: set[str]) -> tuple[str, Row]:
    """The mark that gives the likeliest header, and that header."""
    headers, merits = {}, {}
    for mark in marks:
        top = list(islice(csv.reader(head, delimiter=mark), TOP)) or [[]]
        headers[mark] = header = top[find_header(top, names)]
        fitting = sum(len(row) == len(header) for row in top)
        merits[mark] = (is_named(header, names), len(header) > 1, fitting, len(header))
    best = max(marks, key=merits.__getitem__)
    return best, headers[best]


def _lines(path: Path, names: set[str]) -> Chunks:
    with open_text(path) as file:
        posts = (line.rstrip("\r\n") for line in file if line.strip())
        first = [post for post in islice(posts, 1) if plain_name(post) not in names]
        yield from (pd.DataFrame({"text": batch}) for batch in batches(chain(first, posts)))


def _quoted(path: Path, separator: str, spaced: bool = False) -> Iterator[tuple[int, Row]]:
    """Each row, with the line on which it starts."""
    with open_text(path) as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=spaced, strict=True)
        line, may_be_ours = 1, path.suffix.lower() == ".csv"
        try:
            for row in reader:
                yield line, list(map(unguarded, row)) if may_be_ours else row
                line = reader.line_num + 1
        except csv.Error as error:
            raise HatelensError(
                f"A quotation mark is out of place in the row at line {line} ({error}). "
                'Put a cell that holds one in quotes, and double it: "she said ""no""".'
            ) from error


def _split_at_tabs(path: Path) -> Iterator[tuple[int, Row]]:
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            yield number, line.rstrip("\r\n").split("\t")


def _quotes_are_text(path: Path, header: Row) -> bool:
    """Many programs write TSV with no quoting, and a post may then start with a quotation mark.

    Read as CSV, such a file breaks the rules, or has a cell that swallows whole rows.
    """
    try:
        for _, row in _quoted(path, "\t"):
            text = "\t".join(row)
            if len(header) > 1 and ("\n" in text or "\r" in text):
                lines = [line for line in text.replace("\r", "\n").split("\n") if line]
                if len(lines) > 1 and all(line.count("\t") + 1 >= width(header) for line in lines):
                    return True
    except HatelensError:
        return True
    return False
