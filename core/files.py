"""Users' text files into strings and settings."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

import charset_normalizer
from pydantic import BaseModel

from .errors import HatelensError, blaming
from .home import existing

Settings = TypeVar("Settings", bound=BaseModel)


def read_text(path: str | Path) -> str:
    with blaming(f"Cannot read {path}", OSError):
        content = existing(path).read_bytes()
    found = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    )
    # In this order, not by the library's taste: bytes that are valid UTF-8 are UTF-8.
    match = min(
        found, key=lambda m: (not m.bom, "utf_8" not in m.could_be_from_charset), default=None
    )
    if match is None or "\0" in str(match):
        raise HatelensError(f"{Path(path).name} is not text. Save it as UTF-8.")
    return str(match).removeprefix("\ufeff")


def read_toml(path: str | Path) -> dict[str, Any]:
    with blaming(f"{Path(path).name} is not valid TOML", tomllib.TOMLDecodeError, RecursionError):
        return tomllib.loads(read_text(path))


def read_settings(path: str | Path, form: type[Settings]) -> Settings:
    """A TOML file, checked against its form. Its top keys may be in any letter case."""
    with blaming(f"{Path(path).name} has a fault", ValueError):
        return form.model_validate({key.lower(): value for key, value in read_toml(path).items()})
