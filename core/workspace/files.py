"""Files: the product's own, their names and checksums, and writing that leaves no half of one."""

import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ..errors import HatelensError, as_user_error

ROOT = Path(__file__).parents[2]
ASSETS = ROOT / "assets"
_SCRATCH = ".partial-hatelens-"


def existing(path: str | Path) -> Path:
    file = Path(path).expanduser()
    if not file.is_file():
        raise HatelensError(f"There is no file {file}. Check the path.")
    return file


def safe_name(name: str, what: str) -> str:
    """A name that can be a file's on any system, in lower case."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise HatelensError(
            f"'{name}' cannot be a {what}'s name. Use up to 64 letters, digits, - and _."
        )
    return name.lower()


def free_file(folder: Path, stem: str, suffix: str) -> Path:
    """A file that is not there yet: under this name, or else with -2, -3 and so on."""
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(path for name in names if not (path := folder / f"{name}{suffix}").exists())


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def atomic_write(target: Path) -> Iterator[Path]:
    """A scratch path, for a file or a folder, that becomes `target` only if the block succeeds."""
    target = target.expanduser()
    with as_user_error(f"Cannot write {target}", OSError):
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


@contextmanager
def sole_writer(target: Path) -> Iterator[None]:
    """Refuse a second run with the same output, whose rows would mix with the first one's."""
    from filelock import FileLock, Timeout

    place = target.expanduser().resolve()
    lock = FileLock(place.with_name(f".{place.name}.lock"), timeout=0)
    with as_user_error(f"Cannot write {target}", OSError):
        try:
            lock.acquire()
        except Timeout:
            raise HatelensError(
                f"Another run is writing {target}. Wait for it, or choose another --out."
            ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows keeps a file that is open
            Path(lock.lock_file).unlink()
        lock.release()


def _flush(path: Path) -> None:
    """Onto the disk before it takes the old one's place, or a power cut could leave neither."""
    for file in path.iterdir() if path.is_dir() else [path]:
        with file.open("r+b") as written:
            os.fsync(written.fileno())
