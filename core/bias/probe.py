"""A word list's vectors, under many weightings of its words at once.

A metric gives a value for each weighting. The first weighs all words alike, and is the metric
itself. Each of the next leaves out one word, which shows what drives it. The rest are a Bayesian
bootstrap (Rubin 1981), which gives its interval and never empties a short list. The words of a
defining set go in and out together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..datasets.catalogue import fetch_dataset
from ..embeddings.embedding import Embedding
from ..workspace.folders import Workspace, default_workspace
from .sentiment import sentiment_vectors
from .subspace import too_few
from .wordlists import WordList

DRAWS = 1000


@dataclass(frozen=True)
class WordSample:
    vectors: np.ndarray  # (words, d), of unit length
    weights: np.ndarray  # (weightings, words), each row adding up to 1

    def mean(self, values: np.ndarray) -> np.ndarray:
        """(weightings,) means of a value for each word, which may differ by weighting."""
        return (self.weights * values).sum(axis=-1)

    def cosines(self, other: np.ndarray) -> np.ndarray:
        """(weightings, others): each other vector's mean cosine to these words."""
        return self.weights @ (self.vectors @ other.T)


def shares(weights: np.ndarray) -> np.ndarray:
    """Rows that add up to 1. Where a list's only word is left out, it is put back."""
    weights = np.where(weights.any(axis=1, keepdims=True), weights, 1)
    return weights / weights.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Probe:
    embedding: Embedding
    words: WordList  # in standard order
    paper: bool
    workspace: Workspace | None = None  # for the paper's sentiment words, and the cache

    @cached_property
    def parts(self) -> list[tuple[str, ...]]:
        """What is weighted: each defining set, and each other word."""
        words = self.words
        others = [
            *words.role_words,
            *words.neutral,
            *words.targets,
            *words.rnsa_targets,
            *words.roles,
        ]
        defining = set(words.defining_words)
        return list(
            dict.fromkeys(
                [*map(tuple, words.defining_sets), *((w,) for w in others if w not in defining)]
            )
        )

    @cached_property
    def _weights(self) -> dict[str, np.ndarray]:
        count = len(self.parts)
        draws = np.random.default_rng(0).exponential(size=(DRAWS, count))
        rows = [np.ones((1, count)), 1 - np.eye(count), draws]
        columns: dict[str, list[np.ndarray]] = {}
        for part, column in zip(self.parts, np.vstack(rows).T, strict=True):
            for word in part:
                columns.setdefault(word, []).append(column)
        return {word: np.mean(found, axis=0) for word, found in columns.items()}

    @cached_property
    def vectors(self) -> dict[str, np.ndarray]:
        found, rows = self.embedding.lookup(list(self._weights), self.paper)
        return dict(zip(found, rows.astype(float), strict=True))

    def sample(self, words: Sequence[str], what: str) -> WordSample:
        """Each word counts once, though it be listed twice or in two letter cases."""
        found, spellings, _ = self.embedding.stored(words, self.paper)
        if not found:
            raise too_few(self.embedding, list(words), what, self.paper)
        distinct: dict[str, str] = {}
        for spelling, word in zip(spellings.to_pylist(), found, strict=True):
            distinct.setdefault(spelling, word)
        return self._weighted(list(distinct.values()))

    def _weighted(self, found: Sequence[str]) -> WordSample:
        weights = np.column_stack([self._weights[word] for word in found])
        return WordSample(np.array([self.vectors[word] for word in found]), shares(weights))

    @cached_property
    def heads(self) -> list[np.ndarray]:
        return [self.sample([head], "head words").vectors[0] for head in self.words.roles]

    @cached_property
    def roles(self) -> list[WordSample]:
        return [
            self.sample(roles, f"roles for '{head}'") for head, roles in self.words.roles.items()
        ]

    @cached_property
    def all_roles(self) -> WordSample:
        return self.sample(self.words.role_words, "role words")

    @cached_property
    def contrasts(self) -> list[list[str]]:
        """The sets that the embedding has whole, or else the head words."""
        for words in (self.words.contrasts, [list(self.words.roles)]):
            if whole := [members for members in words if self.vectors.keys() >= set(members)]:
                return whole
        raise too_few(self.embedding, self.words.identity_words, "identity words", self.paper)

    @cached_property
    def groups(self) -> list[WordSample]:
        """Each group's identity words: one from each set, so that the groups stay comparable."""
        return [self._weighted(column) for column in zip(*self.contrasts, strict=True)]

    @cached_property
    def sentiment(self) -> list[np.ndarray] | None:
        if not self.paper:
            return sentiment_vectors(self.embedding, None)
        folder = fetch_dataset("opinion-lexicon", self.workspace or default_workspace())
        return sentiment_vectors(self.embedding, folder)
