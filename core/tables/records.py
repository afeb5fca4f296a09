"""JSON files: an object a line, or one list of them."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import HatelensError, as_user_error, listed
from ..workspace.text_files import open_text
from .cells import whole_characters
from .rows import Chunks, batches, is_named

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json(path: Path, names: set[str]) -> Chunks:
    """The content says which of the two it is, since people use either suffix for both."""
    with open_text(path) as file:
        lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
        top = list(islice(lines, 2))
        records: Iterable[dict]
        if not top or (len(top) == 2 and all(line.lstrip()[0] == "{" for _, line in top)):
            records = (_line(number, line) for number, line in chain(top, lines))
        else:
            file.seek(0)
            with as_user_error(f"{path.name} is not valid JSON", ValueError, RecursionError):
                records = _document(_parsed(file.read()), names)
        yield from (pd.DataFrame(batch, dtype=object) for batch in batches(records))


def _parsed(text: str) -> Any:
    value = json.loads(text)
    if _SURROGATE.search(text):
        value = json.loads(whole_characters(json.dumps(value, ensure_ascii=False)))
    return value


def _line(number: int, line: str) -> dict:
    fault = f"Line {number} is not JSON (put one object on each line)"
    with as_user_error(fault, ValueError, RecursionError):
        value = _parsed(line)
    if not isinstance(value, dict):
        raise HatelensError(f'Line {number} is not an object such as {{"text": "…"}}.')
    return value


def _document(value: Any, names: set[str]) -> Iterator[dict]:
    """A list of objects or of posts, which may be wrapped in an object, as an API's answer is;
    or an object of columns, as pandas writes by default.
    """
    if isinstance(value, dict):
        tables = [key for key, part in value.items() if _is_table(part)]
        if tables and not is_named([key for key in value if key not in tables], names):
            if len(tables) > 1:
                raise HatelensError(
                    f"The file has several tables: {listed(tables)}. Save one alone."
                )
            value = value[tables[0]]
        elif value and all(map(_is_column, value.values())):
            value = pd.DataFrame(value, dtype=object).to_dict("records")
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        if not isinstance(item, dict | str):
            raise HatelensError(f'Item {number} is not an object such as {{"text": "…"}}.')
        yield item if isinstance(item, dict) else {"text": item}


def _is_table(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _is_column(value: object) -> bool:
    return isinstance(value, dict) and bool(value) and all(key.isdigit() for key in value)
