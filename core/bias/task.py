"""What a debiasing method is fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..embeddings import FREQUENT
from ..embeddings.embedding import Embedding
from ..embeddings.store import unit
from ..errors import HatelensError
from .defaults import STRENGTH, K
from .subspace import bias_subspace, too_few
from .wordlists import WordList


@dataclass(frozen=True)
class Task:
    embedding: Embedding
    words: WordList
    k: int = K
    strength: float = STRENGTH
    paper: bool = False
    frequent: int = FREQUENT

    @cached_property
    def basis(self) -> np.ndarray:
        """(k, d)"""
        return bias_subspace(self.embedding, self.words, self.k, self.paper)

    @property
    def spared(self) -> list[str]:
        """The words that name a group by definition."""
        return [*self.words.identity_words, *self.words.keep]

    @cached_property
    def common(self) -> tuple[list[str], np.ndarray]:
        return self.embedding.frequent(self.frequent)

    def spellings(self, words: Sequence[str]) -> list[str]:
        return list(dict.fromkeys(self.embedding.stored(words, self.paper)[1].to_pylist()))

    def most_biased(self, each: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows of the frequent neutral words that lean furthest to each group, and the group.

        In a small vocabulary there are fewer: a fifth of it in all.
        """
        words, vectors = self.common
        centres = []
        for column in zip(*self.words.contrasts, strict=True):
            if not len(rows := self.embedding.lookup(column, self.paper)[1]):
                raise too_few(self.embedding, list(column), "defining words", self.paper)
            centres.append(unit(rows.mean(axis=0)))
        lean = vectors @ (centres - np.mean(centres, axis=0)).T
        spared = {word.lower() for word in self.spared}
        side = np.where([word.lower() in spared for word in words], -1, lean.argmax(axis=1))
        members = [np.flatnonzero(side == group) for group in range(len(centres))]
        each = min(each, len(words) // (5 * len(centres)), *map(len, members))
        if each < 5:
            raise HatelensError(
                f"This learns from the words that lean to each group, and {self.embedding.name} "
                "has too few. Use a larger embedding, or more of its frequent words."
            )
        tops = [
            rows[np.argsort(-lean[rows, g], kind="stable")[:each]] for g, rows in enumerate(members)
        ]
        return np.concatenate(tops), np.arange(len(centres)).repeat(each)
