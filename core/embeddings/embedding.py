"""Looking words up in an embedding, debiased or not."""

import gzip
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import regex

from ..display import Displayed
from ..errors import HatelensError
from ..progress import Progress, silent
from ..workspace.files import atomic_write
from . import FREQUENT
from .readers import Block
from .store import Store, unit
from .transform import Transform

_SPACE = regex.compile("[ \n]")


class MissingWordError(HatelensError, KeyError):
    """Also a KeyError, as any mapping's is."""


@dataclass(frozen=True, repr=False)
class Embedding(Displayed):
    name: str
    store: Store
    compose: Callable[[str], np.ndarray | None] | None = None  # for a word that is not stored
    transforms: tuple[Transform, ...] = ()  # applied only to the rows that are asked for

    def __repr__(self) -> str:
        how = ", debiased" if self.transforms else ""
        return f"<Embedding {self.name}{how}: {len(self):,} words in {self.dimensions} dimensions>"

    def __len__(self) -> int:
        return len(self.store.words)

    def __iter__(self) -> Iterator[str]:
        return (word.as_py() for word in self.store.words)

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def __getitem__(self, word: str) -> np.ndarray:
        """The word's unit vector, as metrics and detectors read it."""
        found, rows = self.lookup([word])
        if not found:
            raise MissingWordError(f"{self.name} lacks the word {word}.")
        return rows[0]

    @property
    def dimensions(self) -> int:
        return self.store.vectors.shape[1]

    def find(self, word: str, exact: bool = False) -> tuple[str, np.ndarray] | None:
        """A word's spelling here and its stored vector: as typed, then in other letter cases."""
        usual = unicodedata.normalize("NFC", word).replace(" ", "_")
        others = () if exact else (word.lower(), usual, usual.lower(), usual.title(), usual.upper())
        for spelling in dict.fromkeys((word, *others)):
            if (row := self.store.row(spelling)) is not None:
                return spelling, self.store.vectors[row]
        if self.compose and (vector := self.compose(word)) is not None:
            return word.lower(), vector
        return None

    def stored(
        self, words: Sequence[str], exact: bool = False
    ) -> tuple[list[str], pa.Array, np.ndarray]:
        """The words that were found, their spellings here, and their vectors before debiasing."""
        found = [(word, *hit) for word in words if (hit := self.find(word, exact))]
        spellings = pa.array([spelling for _, spelling, _ in found], pa.large_string())
        rows = np.array([row for *_, row in found], np.float32).reshape(-1, self.dimensions)
        return [word for word, *_ in found], spellings, rows

    def transformed(self, spellings: pa.Array, rows: np.ndarray) -> np.ndarray:
        for transform in self.transforms:
            rows = transform(spellings, rows)
        return rows

    def lookup(self, words: Sequence[str], exact: bool = False, raw: bool = False) -> Block:
        """The words that were found, and their vectors: of unit length, unless `raw`."""
        found, spellings, rows = self.stored(words, exact)
        rows = self.transformed(spellings, rows)
        return found, rows if raw else unit(rows)

    def matrix(self, start: int = 0, stop: int | None = None) -> np.ndarray:
        """These rows of the vocabulary. Debiased ones have unit length."""
        return self.transformed(self.store.words[start:stop], self.store.vectors[start:stop])

    def frequent(self, count: int = FREQUENT) -> Block:
        """The first words, and their unit vectors."""
        return self.store.words[:count].to_pylist(), unit(self.matrix(0, count))

    def blocks(self, size: int = 8192) -> Iterator[Block]:
        for start in range(0, len(self), size):
            yield (
                self.store.words[start : start + size].to_pylist(),
                self.matrix(start, start + size),
            )

    def save(self, path: str | Path, progress: Progress = silent) -> None:
        """Write a word2vec file: binary for `.bin`, else text; with `.gz` after that, gzipped."""
        path, done = Path(path).expanduser(), 0
        name, numbers = path.name.lower(), " ".join(["%.7g"] * self.dimensions)
        with (
            atomic_write(path) as scratch,
            gzip.open(scratch, "wb", 1) if name.endswith(".gz") else scratch.open("wb") as file,
        ):
            file.write(f"{len(self)} {self.dimensions}\n".encode())
            for words, rows in self.blocks():
                if name.removesuffix(".gz").endswith(".bin"):
                    cells = [row.tobytes() for row in rows.astype("<f4")]
                else:
                    cells = [(numbers % tuple(row)).encode() for row in rows.tolist()]
                # In this format a space ends the word.
                names = [_SPACE.sub("_", word).encode() for word in words]
                file.write(b"".join(b"%s %s\n" % pair for pair in zip(names, cells, strict=True)))
                done += len(words)
                progress(f"Writing {path.name}", done, len(self))
