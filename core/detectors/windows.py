"""Posts as overlapping windows of tokens, and windows as batches of one length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

WIDTH, OVERLAP = 94, 30  # tokens; a sentence of up to OVERLAP is whole in some window
BUDGET = 2048  # tokens in a batch
SHARPNESS = 1.5  # at 1, hate drowns in a long news text; at 2, the news alone is flagged


@dataclass(frozen=True)
class Batch:
    rows: np.ndarray  # (windows,) which ones
    tokens: np.ndarray  # (windows, length) ids, or (windows, length, d) rows of the table
    mask: np.ndarray  # (windows, length) false on padding
    word: np.ndarray  # (windows, length) each token's word, or -1

    @property
    def content(self) -> np.ndarray:
        """(windows, length) false on padding and on special tokens."""
        return self.word >= 0


@dataclass(frozen=True)
class Windows:
    """All windows end to end. Words are numbered through all the posts."""

    ids: np.ndarray
    word: np.ndarray
    bounds: np.ndarray  # window w is ids[bounds[w] : bounds[w + 1]]
    post: np.ndarray  # each window's post
    table: np.ndarray | None = None  # where given, ids are rows of it
    may_pad: bool = True

    def batches(
        self, budget: int, random: np.random.Generator | None = None, sets: np.ndarray | None = None
    ) -> Iterator[Batch]:
        """Batches of about `budget` tokens; with `random`, shuffled and never parting a post.

        A window's padding depends on its own length alone, and so its score does too. `sets`
        numbers the posts: those with one number and one padded length share a shuffled batch.
        """
        padded = np.diff(self.bounds).clip(min=1)
        if self.may_pad:  # for few distinct shapes
            padded += -padded % np.select([padded > 48, padded > 1], [8, 4], 1)
        order = self.post if sets is None else sets[self.post]
        if random is not None:
            order = random.permutation(order.max() + 1)[order]
        plan = []
        for length in np.unique(padded):
            rows = np.flatnonzero(padded == length)
            rows = rows[np.argsort(order[rows], kind="stable")]
            cuts = np.arange(0, len(rows), max(1, budget // length))
            if random is not None:
                cuts = np.unique(np.searchsorted(order[rows], order[rows][cuts]))
            plan += [(part, length) for part in np.split(rows, cuts[1:])]
        for i in range(len(plan)) if random is None else random.permutation(len(plan)):
            yield self._batch(*plan[i])

    def singly(self) -> Iterator[Batch]:
        """Each window of token ids as a batch of its own, with no padding."""
        for row, (start, end) in enumerate(pairwise(self.bounds.tolist())):
            mask = np.ones((1, end - start), bool)
            yield Batch(
                np.array([row]), self.ids[None, start:end], mask, self.word[None, start:end]
            )

    def laid_out(self, values: np.ndarray, batch: Batch) -> np.ndarray:
        """A value for each of `ids`, as (windows, length) for this batch, with 0 on padding."""
        places = self.bounds[batch.rows, None] + np.arange(batch.mask.shape[1])
        return np.where(batch.mask, values.take(places, mode="clip"), 0)

    def _batch(self, rows: np.ndarray, length: int) -> Batch:
        places = self.bounds[rows, None] + np.arange(length)
        mask = places < self.bounds[rows + 1, None]
        places = np.where(mask, places, 0)
        word = np.where(mask, self.word[places], -1)
        tokens = self.ids[places] * mask
        if self.table is not None:
            tokens = self.table[tokens]
            tokens[~mask] = 0
        return Batch(rows, tokens, mask, word)


def cut_windows(
    posts: Sequence[tuple[list[int], list[int]]],
    before: list[int],
    after: list[int],
    table: np.ndarray | None = None,
    width: int = WIDTH,
) -> Windows:
    """From each post's token ids and their words, and the special tokens around a window."""
    ids: list[int] = []
    word: list[int] = []
    bounds, owner = [0], []
    for number, (tokens, words) in enumerate(posts):
        last = max(0, len(tokens) - width)
        for start in [*range(0, last, width - min(OVERLAP, width // 2)), last]:
            ids += [*before, *tokens[start : start + width], *after]
            word += [-1] * len(before) + words[start : start + width] + [-1] * len(after)
            if len(ids) == bounds[-1]:  # a text with no tokens still gets a score
                ids.append(0)
                word.append(-1)
            bounds.append(len(ids))
            owner.append(number)
    return Windows(np.array(ids), np.array(word), np.array(bounds), np.array(owner), table)


def window_weights(logits: np.ndarray, post: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each window's weight in its post's logit, and that post's place among those here.

    It is a soft maximum. One hateful window is enough, harmless ones never add up, and a weighted
    mean of logits keeps their split into words exact.
    """
    numbers, place = np.unique(post, return_inverse=True)
    peak = np.full(len(numbers), -np.inf)
    np.maximum.at(peak, place, logits)
    weights = np.exp(SHARPNESS * (logits - peak[place]))
    return weights / np.bincount(place, weights)[place], place


def combine_windows(logits: np.ndarray, post: np.ndarray) -> np.ndarray:
    """Each post's logit, in the order of the posts' numbers."""
    weights, place = window_weights(logits, post)
    return np.bincount(place, weights * logits)
