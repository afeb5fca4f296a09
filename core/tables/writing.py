"""Tables into files, whole or piece by piece, written so that users' text stays text."""

import csv
import io
import json
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import regex

from ..errors import HatelensError, as_user_error, choose
from ..workspace.files import atomic_write

_FORMULA = regex.compile(r"(?!-\d+([.,]\d+)?$)\s*[-=+@]")  # but not a negative number
_LATEX = str.maketrans(
    {c: "\\" + c for c in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"λ": r"$\lambda$"}
)
EXCEL_ROWS, EXCEL_CHARACTERS = 1_048_575, 32_767


def to_json_lines(table: pd.DataFrame) -> bytes:
    text = table.to_json(
        orient="records", lines=True, force_ascii=False, date_format="iso", double_precision=15
    )
    return text.encode(errors="backslashreplace")


def to_csv(table: pd.DataFrame, header: bool = True) -> bytes:
    """CSV in which no cell can run as a formula: such a cell gets a leading apostrophe."""
    out = io.StringIO()
    csv.writer(out).writerows(
        ["'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in _rows(table, header)
    )
    return out.getvalue().encode(errors="backslashreplace")


def to_latex(table: pd.DataFrame) -> bytes:
    """A booktabs table."""

    def line(row: list[object]) -> str:
        cells = (f"{c:z.3f}" if isinstance(c, float) else " ".join(str(c).split()) for c in row)
        return " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"

    header, *body = map(line, _rows(table, header=True))
    sides = "".join("r" if kind.kind in "iuf" else "l" for kind in table.dtypes)
    top = [rf"\begin{{tabular}}{{{sides}}}", r"\toprule", header, r"\midrule"]
    return "\n".join([*top, *body, r"\bottomrule", r"\end{tabular}", ""]).encode(errors="replace")


def _rows(table: pd.DataFrame, header: bool) -> list[list[object]]:
    def flat(cell: object) -> object:
        cell = cell.tolist() if hasattr(cell, "tolist") else cell
        nested = isinstance(cell, list | dict)
        return json.dumps(cell, ensure_ascii=False, default=str) if nested else cell

    cells = table.astype(object).where(table.notna(), "").to_numpy().tolist()
    rows = [list(map(flat, row)) for row in cells]
    return [list(table.columns), *rows] if header else rows


def _csv(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    _append((to_csv(chunk, header=not i) for i, chunk in enumerate(chunks)), file)


def _json_lines(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    _append(map(to_json_lines, chunks), file)


def _append(pieces: Iterable[bytes], file: BinaryIO) -> None:
    for piece in pieces:
        file.write(piece)
        file.flush()


def _parquet(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    """By way of a file for each piece, since a column's type may show only in a late one."""
    with tempfile.TemporaryDirectory() as folder:
        parts = []
        try:
            for number, chunk in enumerate(chunks):
                untyped = dict.fromkeys(chunk.columns[chunk.isna().all()]) if len(chunk) else {}
                chunk.assign(**untyped).to_parquet(part := Path(folder, str(number)), index=False)
                parts.append(part)
        finally:  # a run that is stopped keeps its rows
            if parts:
                _merge(parts, file)


def _merge(parts: list[Path], file: BinaryIO) -> None:
    schema = pa.unify_schemas(list(map(pq.read_schema, parts)), promote_options="permissive")
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for part in parts:
            writer.write_table(pq.read_table(part).cast(schema))


def _excel(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    from xlsxwriter import Workbook

    inert = {"strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(file, {"constant_memory": True, "remove_timezone": True} | inert) as book:
        sheet = book.add_worksheet()
        rows = (row for i, chunk in enumerate(chunks) for row in _rows(chunk, header=not i))
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                plain = isinstance(cell, int | float) or cell == ""
                write = sheet.write if plain else sheet.write_string
                if write(number, column, cell if plain else str(cell)):
                    raise HatelensError(
                        f"Row {number:,} is past Excel's limits of {EXCEL_ROWS:,} rows and "
                        f"{EXCEL_CHARACTERS:,} characters a cell. Write a .csv file."
                    )


_WRITERS: dict[str, Callable[[Iterable[pd.DataFrame], BinaryIO], None]] = {
    ".csv": _csv,
    ".jsonl": _json_lines,
    ".parquet": _parquet,
    ".xlsx": _excel,
}


def check_writable(path: Path | None) -> None:
    """Refuse a suffix before the long work, not after it."""
    if path:
        choose(_WRITERS, path.suffix, "writer for files that end in")


def write_chunks(chunks: Iterable[pd.DataFrame], path: Path) -> None:
    """Straight to the file. In CSV and JSON Lines, each piece is there as soon as it comes."""
    check_writable(path)
    with (
        as_user_error(f"Cannot write {path}", OSError, ValueError, TypeError),
        path.open("wb") as file,
    ):
        _WRITERS[path.suffix.lower()](chunks, file)


def write_table(table: pd.DataFrame, path: Path) -> None:
    with atomic_write(path) as scratch:
        write_chunks([table], scratch)
