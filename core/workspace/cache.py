"""The one disk cache. A file's name is a hash of everything that it was made from."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from .files import atomic_write, checksum


@dataclass(frozen=True)
class Cache:
    folder: Path
    most_bytes: int

    def entry(self, kind: str, *inputs: object) -> "CacheEntry":
        """`inputs` are contents or their checksums, never names: bytes, or what JSON can hold."""
        key = hashlib.sha256()
        for given in inputs:
            content = given if isinstance(given, bytes) else json.dumps(given).encode()
            key.update(hashlib.sha256(content).digest())
        return CacheEntry(self, self.folder / kind / key.hexdigest()[:32])

    def evict(self, keep: Path) -> None:
        """Delete the files that were used longest ago, until the rest fit."""
        statuses = {}
        for path in self.folder.glob("*/*"):
            with suppress(FileNotFoundError):  # another process is evicting too
                if path.is_file():
                    statuses[path] = path.stat()
        total = 0
        for path in sorted(statuses, key=lambda path: statuses[path].st_mtime_ns, reverse=True):
            total += statuses[path].st_size
            if total > self.most_bytes and path != keep:
                with suppress(OSError):  # Windows keeps a file that is open
                    path.unlink()


@dataclass(frozen=True)
class CacheEntry:
    cache: Cache
    path: Path

    def use(self) -> Path:
        """The file, marked as just used. It may be missing or damaged: then make it again."""
        with suppress(OSError):
            os.utime(self.path)
        return self.path

    @contextmanager
    def writing(self) -> Iterator[Path]:
        with atomic_write(self.path) as scratch:
            yield scratch
        self.cache.evict(keep=self.path)

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)


def remembered_checksum(file: Path, cache: Cache) -> str:
    """Hashing gigabytes takes seconds, so it is done again only when the file has changed."""
    status = file.stat()
    identity = (str(file.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    entry = cache.entry("checksums", *identity)
    with suppress(OSError, ValueError):
        if len(digest := entry.use().read_text()) == 64:
            return digest
    digest = checksum(file)
    with entry.writing() as scratch:
        scratch.write_text(digest)
    return digest
