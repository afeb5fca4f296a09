"""Where things are kept, and how they are written so that no half of a file is ever seen."""

import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

from .errors import HatelensError, blaming

ROOT = Path(__file__).parent.parent
ASSETS = ROOT / "assets"
_SCRATCH = ".partial-hatelens-"


def home(*parts: str) -> Path:
    """A folder under HATELENS_HOME, made if need be."""
    root = os.environ.get("HATELENS_HOME") or platformdirs.user_data_dir("hatelens")
    folder = Path(root, *parts).expanduser().absolute()
    with blaming(f"Cannot make {folder} (set HATELENS_HOME to a folder you can write)", OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def visitor() -> str:
    """Whose work this is, on a shared server. The dashboard puts its own function here."""
    return os.environ.get("HATELENS_VISITOR", "")


def own(*parts: str) -> Path:
    """A folder for one person's work: the owner's, or the present visitor's."""
    return home("visitors", name, *parts) if (name := visitor()) else home(*parts)


def data_home() -> Path:
    return Path(os.environ.get("HATELENS_DATA") or home("data")).expanduser().absolute()


def existing(path: str | Path) -> Path:
    file = Path(path).expanduser()
    place = file.resolve()
    if (
        not place.is_relative_to(ASSETS.resolve())
        and visitor()
        and not place.is_relative_to(own().resolve())
    ):
        raise HatelensError("A visitor cannot name the server's files. Upload yours.")
    if not file.is_file():
        raise HatelensError(f"There is no file {file}. Check the path.")
    return file


def lock(name: str) -> FileLock:
    """Held by one process at a time, of all that share this home."""
    return FileLock(home("cache", "locks") / f"{name}.lock")


def trim(cache: Path, most_bytes: int) -> None:
    """Keep a cache in bounds, by deleting the files that were used longest ago."""
    with suppress(OSError):  # another process may be trimming too
        total = 0
        for path in sorted(filter(Path.is_file, cache.iterdir()), key=lambda p: -p.stat().st_mtime):
            if (total := total + path.stat().st_size) > most_bytes:
                path.unlink()


def safe_name(name: str, what: str) -> str:
    """A name that can be a file's on any system, in lower case."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise HatelensError(
            f"'{name}' cannot be a {what}'s name. Use up to 64 letters, digits, - and _."
        )
    return name.lower()


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A scratch path, for a file or a folder, that becomes `target` only if the block succeeds."""
    with blaming(f"Cannot write {target}", OSError):
        target.parent.mkdir(parents=True, exist_ok=True)
        for left in target.parent.glob(f"{_SCRATCH}*"):  # by a process that was killed
            with suppress(OSError):
                if left.stat().st_mtime < time.time() - 24 * 3600:
                    shutil.rmtree(left)
        scratch = Path(tempfile.mkdtemp(prefix=_SCRATCH, dir=target.parent))
        try:
            yield scratch / target.name
            _flush(scratch / target.name)
            (scratch / target.name).replace(target)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _flush(path: Path) -> None:
    """Onto the disk before it takes the old one's place, or a power cut could leave neither."""
    for file in path.iterdir() if path.is_dir() else [path]:
        with file.open("r+b") as written:
            os.fsync(written.fileno())
