"""Users' text files into strings and settings."""

import codecs
import tomllib
from pathlib import Path
from typing import Any, TextIO, TypeVar

from pydantic import BaseModel

from ..errors import HatelensError, as_user_error
from .files import existing

Settings = TypeVar("Settings", bound=BaseModel)
MAX_SETTINGS_BYTES = 4 << 20


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows-1252", _as_windows_1252)


def open_text(path: str | Path) -> TextIO:
    """UTF-8, in which any other byte is Windows-1252; or UTF-16, if the file's mark says so."""
    with as_user_error(f"Cannot read {path}", OSError), existing(path).open("rb") as file:
        start = file.readline(64)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return existing(path).open(encoding="utf-16", errors="replace", newline="")
    if b"\0" in start:
        raise HatelensError(f"{Path(path).name} is not text. Save it as UTF-8.")
    return existing(path).open(encoding="utf-8-sig", errors="windows-1252", newline="")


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
