"""Looking words up in an embedding, debiased or not."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import regex

from ..home import replacing
from ..progress import Progress, silent
from .readers import ROWS, Block
from .store import Store, unit

# Spellings and their unit vectors in, new vectors out.
Transform = Callable[[Sequence[str], np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Embedding:
    name: str
    store: Store
    compose: Callable[[str], np.ndarray | None] | None = None  # for a word that is not stored
    transforms: tuple[Transform, ...] = ()  # applied only to the rows that are asked for

    def __len__(self) -> int:
        return len(self.store.words)

    @property
    def dimensions(self) -> int:
        return self.store.vectors.shape[1]

    def find(self, word: str, exact: bool = False) -> tuple[str, np.ndarray] | None:
        """A word's spelling here and its stored vector: as typed, then in other letter cases."""
        for spelling in (word,) if exact else (word, word.lower(), word.title(), word.upper()):
            if (row := self.store.row(spelling)) is not None:
                return spelling, self.store.vectors[row]
        if self.compose and (vector := self.compose(word)) is not None:
            return word.lower(), vector
        return None

    def lookup(self, words: Sequence[str], exact: bool = False, raw: bool = False) -> Block:
        """The words that were found, and their vectors: of unit length, unless `raw`."""
        found = [(word, *hit) for word in words if (hit := self.find(word, exact))]
        rows = np.array([row for *_, row in found], np.float32).reshape(-1, self.dimensions)
        rows = self._transformed([spelling for _, spelling, _ in found], rows)
        return [word for word, *_ in found], rows if raw else unit(rows)

    def blocks(self) -> Iterator[Block]:
        for start in range(0, len(self), ROWS):
            words = self.store.words[start : start + ROWS].to_pylist()
            yield words, self._transformed(words, self.store.vectors[start : start + ROWS])

    def save(self, path: str | Path, progress: Progress = silent) -> None:
        """Write a word2vec file: binary for `.bin`, else text."""
        path, done = Path(path).expanduser(), 0
        numbers = " ".join(["%.7g"] * self.dimensions)
        with replacing(path) as scratch, scratch.open("wb") as file:
            file.write(f"{len(self)} {self.dimensions}\n".encode())
            for words, rows in self.blocks():
                if path.suffix.lower() == ".bin":
                    cells = [row.tobytes() for row in rows.astype("<f4")]
                else:
                    cells = [(numbers % tuple(row)).encode() for row in rows.tolist()]
                # In this format a space ends the word.
                names = [_SPACE.sub("_", word).encode() for word in words]
                file.writelines(b"%s %s\n" % pair for pair in zip(names, cells, strict=True))
                done += len(words)
                progress(f"Writing {path.name}", done, len(self))

    def _transformed(self, spellings: Sequence[str], rows: np.ndarray) -> np.ndarray:
        for transform in self.transforms:
            rows = unit(transform(spellings, unit(rows))).astype(np.float32, copy=False)
        return rows


_SPACE = regex.compile("[ \n]")
