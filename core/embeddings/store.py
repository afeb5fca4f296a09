"""An embedding on disk, in a form that opens at once whatever its size."""

import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..errors import HatelensError
from ..home import replacing
from .readers import Block


def unit(vectors: np.ndarray) -> np.ndarray:
    """Rows scaled to length 1. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def _key(word: str) -> int:
    return zlib.crc32(word.encode(errors="replace"))


def write_store(folder: Path, blocks: Iterable[Block], checksum: str) -> None:
    """Of a repeated word, the first row is kept. A zero row has no direction, and is left out."""
    words: dict[str, None] = {}
    moment = np.zeros(())
    with replacing(folder) as scratch:
        scratch.mkdir()
        with (scratch / "vectors.f32").open("wb") as file:
            for names, rows in blocks:
                kept = []
                for i in np.flatnonzero(rows.any(axis=1)).tolist():
                    if names[i] not in words:
                        words[names[i]] = None
                        kept.append(i)
                units = unit(rows[kept])
                moment = moment + units.T @ units.astype(float)
                file.write(rows[kept].astype("<f4").tobytes())
        if not words:
            raise HatelensError("Every vector in the file is zero.")
        keys = np.fromiter(map(_key, words), np.uint32, len(words))
        order = np.argsort(keys, kind="stable").astype(np.uint32)
        np.save(scratch / "index.npy", np.stack([keys[order], order]))
        np.save(scratch / "moment.npy", moment / len(words))
        table = pa.table(
            {"word": pa.array(list(words), pa.large_string())}, metadata={"checksum": checksum}
        )
        with pa.ipc.new_file(str(scratch / "words.arrow"), table.schema) as writer:
            writer.write_table(table)


class Store:
    """Words, their raw vectors, and C = WᵀW/N over the unit ones, which soft debiasing needs."""

    def __init__(self, folder: Path) -> None:
        table = pa.ipc.open_file(pa.memory_map(str(folder / "words.arrow"))).read_all()
        self.checksum: str = table.schema.metadata[b"checksum"].decode()
        self.words: pa.ChunkedArray = table["word"]
        self.moment: np.ndarray = np.load(folder / "moment.npy")
        shape = (len(self.words), len(self.moment))
        self.vectors = np.asarray(np.memmap(folder / "vectors.f32", "<f4", "r", shape=shape))
        self._keys, self._rows = np.asarray(np.load(folder / "index.npy", mmap_mode="r"))

    def row(self, word: str) -> int | None:
        key = np.uint32(_key(word))
        place = int(self._keys.searchsorted(key))
        while place < len(self._keys) and self._keys[place] == key:
            row = int(self._rows[place])
            if self.words[row].as_py() == word:
                return row
            place += 1
        return None
