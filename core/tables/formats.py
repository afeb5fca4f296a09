"""Each kind of table file as a stream of small tables. Cells of text files stay as typed."""

import zipfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import pyarrow.parquet as pq

from ..errors import HatelensError, listed
from ..text.words import CHUNK
from ..workspace.text_files import most_unpacked
from .cells import whole_characters
from .delimited import read_delimited
from .records import read_json
from .rows import TOP, Chunks, Row, find_header, from_rows, is_named

MAX_BYTES = 2 << 30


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


def _excel(path: Path, names: set[str]) -> Chunks:
    with zipfile.ZipFile(path) as archive:
        _check_unpacked(path, sum(member.file_size for member in archive.infolist()))
    sheets = {name: rows for name, rows in _sheets(path).items() if any(map(any, rows))}
    headed = [
        name
        for name, rows in sheets.items()
        if is_named(rows[find_header(rows[:TOP], names)], names)
    ]
    if len(headed := headed or list(sheets)) > 1:
        raise HatelensError(
            f"{path.name} has tables on several sheets: {listed(headed)}. Save one by itself."
        )
    rows = sheets[headed[0]] if headed else []
    size = max(map(len, rows), default=0)
    return from_rows(enumerate((row + [""] * (size - len(row)) for row in rows), 1), names, "Row")


def _sheets(path: Path) -> dict[str, list[Row]]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def typed(cell: object) -> str:
        if isinstance(cell, str):
            return whole_characters(unescape(cell))  # a carriage return is stored as _x000D_
        if isinstance(cell, float) and cell.is_integer():
            return str(int(cell))
        return "" if cell is None else str(cell)

    sheets = {}
    with closing(load_workbook(path, read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            sheets[sheet.title] = [list(map(typed, row)) for row in sheet.values]
    return sheets


# Each takes a file, and the names by which a header is known.
READERS: dict[str, Callable[[Path, set[str]], Chunks]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,
    ".xlsx": _excel,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".parquet": _parquet,
}
