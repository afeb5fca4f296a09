"""Single cells and names, as readers and writers must agree on them."""

import json
import math
import re
from collections.abc import Mapping
from datetime import date, time

import numpy as np
import pandas as pd

# A spreadsheet would run such a cell, unless it is a negative number. One that has apostrophes in
# front already gets another, so that taking one off always gives back what was typed.
_FORMULA = re.compile(r"'*(?!-\d+([.,]\d+)?([eE][-+]?\d+)?\Z)\s*[-=+@]")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


def plain_name(name: object) -> str:
    return "_".join(str(name).lower().replace("-", " ").split())


def guarded(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def whole_characters(text: str) -> str:
    """Half an emoji, as where a post was cut short, becomes �: UTF-8 cannot hold it."""
    return text if text.isascii() else _HALF_CHARACTER.sub("\ufffd", text)


def plain_cell(cell: object) -> object:
    """A cell as what JSON can hold. Whatever is missing, or infinite, is None."""
    if isinstance(cell, str):
        return whole_characters(cell)
    if isinstance(cell, float):
        return float(cell) if math.isfinite(cell) else None
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return None
    if isinstance(cell, int):
        return cell
    if isinstance(cell, Mapping):
        return {whole_characters(str(key)): plain_cell(value) for key, value in cell.items()}
    if isinstance(cell, list | tuple):
        return list(map(plain_cell, cell))
    if isinstance(cell, np.ndarray | np.generic):
        return plain_cell(cell.tolist())
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return cell.isoformat() if isinstance(cell, date | time) else str(cell)


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
