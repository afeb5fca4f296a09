"""Tables into files, whole or piece by piece, written so that users' text stays text."""

import codecs
import csv
import io
import json
import math
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from ..errors import HatelensError, as_user_error, choose
from ..workspace.files import atomic_write
from .cells import as_text, guarded, plain_cell
from .p_values import with_readable_p
from .parquet import write_parquet

_LATEX = str.maketrans(
    {c: "\\" + c for c in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"λ": r"$\lambda$"}
)
EXCEL_ROWS, EXCEL_CHARACTERS, EXCEL_DIGITS = 1_048_575, 32_767, 15


def records_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows for JSON, with None for what is missing."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def to_json_lines(table: pd.DataFrame) -> bytes:
    names = [as_text(plain_cell(name)) for name in table.columns]
    records = (
        dict(zip(names, map(plain_cell, row), strict=True))
        for row in table.astype(object).to_numpy().tolist()
    )
    lines = (json.dumps(record, ensure_ascii=False, separators=(",", ":")) for record in records)
    return "".join(f"{line}\n" for line in lines).encode()


def to_csv(table: pd.DataFrame, header: bool = True) -> bytes:
    """CSV for Excel too: marked as UTF-8, with an apostrophe before any would-be formula."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row]
        for row in _rows(table, header)
    )
    return (codecs.BOM_UTF8 if header else b"") + out.getvalue().encode()


def described(table: pd.DataFrame, about: Mapping[str, object]) -> pd.DataFrame:
    """With a last column for each fact on what the table is of, so the file still reads as one."""
    return table.assign(**{name: fact for name, fact in about.items() if name not in table})


def to_latex(table: pd.DataFrame, about: Mapping[str, object] | None = None) -> bytes:
    """A booktabs table, and after it a comment for each fact on what it is of."""

    def line(row: list[object]) -> str:
        cells = (f"{c:z.3f}" if isinstance(c, float) else " ".join(str(c).split()) for c in row)
        return " & ".join(cell.translate(_LATEX) for cell in cells) + r" \\"

    header, *body = map(line, _rows(with_readable_p(table), header=True))
    sides = "".join("r" if kind.kind in "iuf" else "l" for kind in table.dtypes)
    top = [rf"\begin{{tabular}}{{{sides}}}", r"\toprule", header, r"\midrule"]
    facts = (" ".join(f"% {name}: {fact}".split()) for name, fact in (about or {}).items())
    lines = [*top, *body, r"\bottomrule", r"\end{tabular}", *facts, ""]
    return "\n".join(lines).encode(errors="replace")


def _rows(table: pd.DataFrame, header: bool) -> list[list[object]]:
    def flat(cell: object) -> object:
        if isinstance(cell, float) and math.isinf(cell):
            return str(cell)
        value = plain_cell(cell)
        if isinstance(value, list | dict):
            return as_text(value)
        return "" if value is None else value

    rows = table.astype(object).to_numpy().tolist()
    return [list(map(flat, row)) for row in ([table.columns, *rows] if header else rows)]


def to_excel(table: pd.DataFrame) -> bytes:
    file = io.BytesIO()
    _excel([table], file)
    return file.getvalue()


def _csv(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    _append((to_csv(chunk, header=not i) for i, chunk in enumerate(chunks)), file)


def _json_lines(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    _append(map(to_json_lines, chunks), file)


def _append(pieces: Iterable[bytes], file: BinaryIO) -> None:
    for piece in pieces:
        file.write(piece)
        file.flush()


def _excel(chunks: Iterable[pd.DataFrame], file: BinaryIO) -> None:
    from xlsxwriter import Workbook

    with Workbook(file, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        rows = (row for i, chunk in enumerate(chunks) for row in _rows(chunk, header=not i))
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if _write_cell(sheet, number, column, cell):
                    raise HatelensError(
                        f"Row {number:,} is past Excel's limits of {EXCEL_ROWS:,} rows and "
                        f"{EXCEL_CHARACTERS:,} characters a cell. Write a .csv file."
                    )


def _write_cell(sheet: Any, row: int, column: int, cell: object) -> int:
    """XlsxWriter's status, which is 0 for success. A long id is text, or Excel would round it."""
    is_number = isinstance(cell, float) or (isinstance(cell, int) and abs(cell) < 10**EXCEL_DIGITS)
    if is_number or cell == "":
        return sheet.write(row, column, cell)
    text = str(cell)
    if text.startswith("<r>") and text.endswith("</r>"):  # which XlsxWriter takes for its own XML
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text)


_WRITERS: dict[str, Callable[[Iterable[pd.DataFrame], BinaryIO], None]] = {
    ".csv": _csv,
    ".jsonl": _json_lines,
    ".parquet": write_parquet,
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
