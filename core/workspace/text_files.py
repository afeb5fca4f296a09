"""Users' text files into strings and settings."""

import tomllib
from pathlib import Path
from typing import Any, TextIO, TypeVar

from pydantic import BaseModel

from ..errors import HatelensError, as_user_error
from .files import existing

Settings = TypeVar("Settings", bound=BaseModel)
MAX_SETTINGS_BYTES = 4 << 20


def open_text(path: str | Path) -> TextIO:
    """A stream of text, in the encoding of the file's first stretch that is not plain ASCII."""
    import charset_normalizer

    with as_user_error(f"Cannot read {path}", OSError), existing(path).open("rb") as file:
        stretches = iter(lambda: file.read(1 << 20) + file.readline(1 << 20), b"")
        sample = next((s for s in stretches if not s.isascii() or b"\0" in s), b"")
        sample += file.read(len(sample) % 2) if b"\0" in sample else b""  # a whole UTF-16 unit
    found = charset_normalizer.from_bytes(
        sample, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    )
    # In this order, not by the library's taste: bytes that are valid UTF-8 are UTF-8.
    match = min(
        found, key=lambda m: (not m.bom, "utf_8" not in m.could_be_from_charset), default=None
    )
    if match is None or "\0" in str(match):
        raise HatelensError(f"{Path(path).name} is not text. Save it as UTF-8.")
    return existing(path).open(encoding=match.encoding.replace("utf_8", "utf_8_sig"), newline="")


def most_unpacked(path: Path) -> int:
    """The most bytes that a packed file may unpack to. Real ones shrink by 20 times at best."""
    return (100 << 20) + 50 * path.stat().st_size


def read_toml(path: str | Path) -> dict[str, Any]:
    if existing(path).stat().st_size > MAX_SETTINGS_BYTES:
        raise HatelensError(f"{Path(path).name} is over 4 MB, the limit for a TOML file.")
    with (
        as_user_error(f"{Path(path).name} is not valid TOML", ValueError, RecursionError),
        open_text(path) as file,
    ):
        return tomllib.loads("\n".join(line.rstrip("\r\n") for line in file))


def read_settings(path: str | Path, form: type[Settings]) -> Settings:
    """A TOML file, checked against its form. Its top keys may be in any letter case."""
    with as_user_error(f"{Path(path).name} has a fault", ValueError):
        return form.model_validate({key.lower(): value for key, value in read_toml(path).items()})


def to_toml(settings: BaseModel) -> str:
    """The file that `read_settings` would read back."""
    import tomli_w

    return tomli_w.dumps(settings.model_dump(exclude_defaults=True))
