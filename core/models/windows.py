"""Posts as overlapping windows of tokens, and windows as batches of one length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from .runtime import device

WIDTH, OVERLAP = 94, 30  # tokens; a sentence of up to OVERLAP is whole in some window
SHARPNESS = 1.5  # at 1, hate drowns in a long news text; at 2, the news alone is flagged


@dataclass(frozen=True)
class Batch:
    rows: np.ndarray  # (windows,) which ones
    tokens: Tensor  # (windows, length) ids, or (windows, length, d) rows of the table
    mask: Tensor  # (windows, length) false on padding
    content: Tensor  # (windows, length) false on special tokens too
    word: np.ndarray  # (windows, length) each token's word, or -1


@dataclass(frozen=True)
class Windows:
    """All windows end to end. Words are numbered through all the posts."""

    ids: np.ndarray
    word: np.ndarray
    bounds: np.ndarray  # window w is ids[bounds[w] : bounds[w + 1]]
    post: np.ndarray  # each window's post
    table: np.ndarray | None = None  # where given, ids are rows of it

    def batches(self, budget: int, random: np.random.Generator | None = None) -> Iterator[Batch]:
        """Batches of about `budget` tokens; with `random`, shuffled and never parting a post.

        A window's padding depends on its own length alone, and so its score does too.
        """
        padded = np.diff(self.bounds).clip(min=1)
        padded += -padded % np.select([padded > 48, padded > 1], [8, 4], 1)  # few distinct shapes
        order = self.post if random is None else random.permutation(self.post[-1] + 1)[self.post]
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

    def _batch(self, rows: np.ndarray, length: int) -> Batch:
        places = self.bounds[rows, None] + np.arange(length)
        mask = places < self.bounds[rows + 1, None]
        places = np.where(mask, places, 0)
        word = np.where(mask, self.word[places], -1)
        tokens = self.ids[places] * mask
        if self.table is not None:
            tokens = self.table[tokens]
        on = [torch.from_numpy(array).to(device()) for array in (tokens, mask, word >= 0)]
        if self.table is not None:
            on[0] = on[0].float() * on[1][..., None]
        return Batch(rows, on[0], on[1], on[2], word)


def cut_windows(
    posts: Sequence[tuple[list[int], list[int]]],
    before: list[int],
    after: list[int],
    table: np.ndarray | None = None,
) -> Windows:
    """From each post's token ids and their words, and the special tokens around a window."""
    ids: list[int] = []
    word: list[int] = []
    bounds, owner = [0], []
    for number, (tokens, words) in enumerate(posts):
        last = max(0, len(tokens) - WIDTH)
        for start in [*range(0, last, WIDTH - OVERLAP), last]:
            ids += [*before, *tokens[start : start + WIDTH], *after]
            word += [-1] * len(before) + words[start : start + WIDTH] + [-1] * len(after)
            if len(ids) == bounds[-1]:  # a text with no tokens still gets a score
                ids.append(0)
                word.append(-1)
            bounds.append(len(ids))
            owner.append(number)
    return Windows(np.array(ids), np.array(word), np.array(bounds), np.array(owner), table)


def combine(logits: Tensor, post: np.ndarray) -> tuple[Tensor, Tensor]:
    """Each post's logit and each window's weight in it: a soft maximum over the post's windows.

    One hateful window is enough, harmless ones never add up, and a weighted mean of logits keeps
    their split into words exact. Posts come out in the order of their numbers.
    """
    numbers, inverse = np.unique(post, return_inverse=True)
    index, zeros = torch.from_numpy(inverse).to(logits.device), logits.new_zeros(len(numbers))
    peak = zeros.scatter_reduce(0, index, logits.detach(), "amax", include_self=False)
    weights = torch.exp(SHARPNESS * (logits.detach() - peak[index]))
    weights = weights / zeros.index_add(0, index, weights)[index]
    return zeros.index_add(0, index, weights * logits), weights
