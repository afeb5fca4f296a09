"""An embedding on disk, in a form that opens at once whatever its size."""

import shutil
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..errors import HatelensError
from ..workspace.files import atomic_write
from .readers import Block


def unit(vectors: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """Rows scaled to length 1. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))[..., None]
    return np.multiply(vectors, 1 / np.where(lengths > 0, lengths, 1), out=out)


def _key(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace"))


def write_store(folder: Path, blocks: Iterable[Block], checksum: str) -> None:
    """Of a repeated word, the first row is kept. A zero row has no direction, and is left out."""
    words: dict[str, None] = {}
    moment, total = np.zeros(()), 0
    with atomic_write(folder) as scratch:
        scratch.mkdir()
        with (scratch / "vectors.f32").open("wb") as file:
            for names, rows in blocks:
                kept = []
                for i in np.flatnonzero(rows.any(axis=1)).tolist():
                    if names[i] not in words:
                        words[names[i]] = None
                        kept.append(i)
                units, total = unit(rows[kept].astype(float)), total + len(names)
                moment = moment + units.T @ units
                file.write(rows[kept].astype("<f4").tobytes())
        if not words:
            raise HatelensError("Every vector in the file is zero.")
        keys = np.fromiter(map(_key, words), np.uint32, len(words))
        order = np.argsort(keys, kind="stable").astype(np.uint32)
        np.save(scratch / "index.npy", np.stack([keys[order], order]))
        np.save(scratch / "moment.npy", moment / len(words))
        about = {"checksum": checksum, "left_out": str(total - len(words))}
        table = pa.table({"word": pa.array(list(words), pa.large_string())}, metadata=about)
        with pa.ipc.new_file(str(scratch / "words.arrow"), table.schema) as writer:
            writer.write_table(table)
        shutil.rmtree(folder, ignore_errors=True)  # a damaged copy, now that a whole one is ready


class Store:
    """Words, their raw vectors, and C = WᵀW/N over the unit ones, which soft debiasing needs."""

    def __init__(self, folder: Path) -> None:
        table = pa.ipc.open_file(pa.memory_map(str(folder / "words.arrow"))).read_all()
        self.checksum: str = table.schema.metadata[b"checksum"].decode()
        self.left_out = int(table.schema.metadata.get(b"left_out", 0))  # repeated words, zero rows
        column = table["word"]
        self.words: pa.Array = (
            column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        )
        self.moment: np.ndarray = np.load(folder / "moment.npy")
        shape = (len(self.words), len(self.moment))
        self.vectors = np.asarray(np.memmap(folder / "vectors.f32", "<f4", "r", shape=shape))
        self._keys, self._rows = np.asarray(np.load(folder / "index.npy", mmap_mode="r"))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Store) and other.checksum == self.checksum

    def __hash__(self) -> int:
        return hash(self.checksum)

    def row(self, word: str) -> int | None:
        key = np.uint32(_key(word))
        place = int(self._keys.searchsorted(key))
        while place < len(self._keys) and self._keys[place] == key:
            row = int(self._rows[place])
            if self.words[row].as_py() == word:
                return row
            place += 1
        return None
