"""Shapley values by sampling: what each word adds to the logit, over orders of a window's words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .windows import Windows

TOKENS_AT_ONCE = 100_000  # of fragments, which bounds memory

Scorer = Callable[[Windows], np.ndarray]  # each window's logit
Orders = Callable[[int], np.ndarray]  # for so many words, (orders, words): when each one is added


def paired_orders(words: int, pairs: int, random: np.random.Generator) -> np.ndarray:
    """Random orders and their reverses, which cancel much of each other's noise."""
    turns = random.random((pairs, words)).argsort(axis=1)
    return np.vstack([turns, words - 1 - turns])


def fixed_orders(words: int, budget: int) -> np.ndarray:
    """As many pairs as read about `budget` words, from 1 to 16. They are the same on every call."""
    pairs = min(16, max(1, budget // words**2))
    return paired_orders(words, pairs, np.random.default_rng(words))


def shapley_values(
    score: Scorer, windows: Windows, logits: np.ndarray, empty: float, orders: Orders
) -> np.ndarray:
    """For each of `windows.ids`, its word's value, in equal parts for the word's pieces.

    Each order leads from `empty`, the logit of no words, to the window's own logit. So a window's
    values add up to the difference, however few the orders.
    """
    values = np.zeros(len(windows.ids))
    for games in _games(windows, orders):
        counts = [len(game.kept) for game in games]
        fragments = score(_fragments(windows, games)) if sum(counts) else np.empty(0)
        for game, found in zip(games, np.split(fragments, np.cumsum(counts)[:-1]), strict=True):
            between = found.reshape(len(game.turns), -1)
            gains = np.diff(between, prepend=empty, append=logits[game.window])
            by_word = np.take_along_axis(gains, game.turns, axis=1).mean(axis=0)
            values[game.places[game.content]] = (by_word / np.bincount(game.word))[game.word]
    return values


@dataclass(frozen=True)
class _Game:
    """One window, and the fragments of it that its orders pass through."""

    window: int
    places: np.ndarray  # (tokens,) in `windows.ids`
    content: np.ndarray  # (tokens,) false on special tokens, which every fragment keeps
    word: np.ndarray  # each content token's word, counted from 0
    turns: np.ndarray  # (orders, words)
    kept: np.ndarray  # (orders · (words − 1), tokens)


def _games(windows: Windows, orders: Orders) -> Iterator[list[_Game]]:
    games, size = [], 0
    for window, (start, end) in enumerate(pairwise(windows.bounds.tolist())):
        content = windows.word[start:end] >= 0
        distinct, word = np.unique(windows.word[start:end][content], return_inverse=True)
        if not len(distinct):
            continue
        turns = orders(len(distinct))
        added = np.zeros((len(turns), 1, end - start), int)
        added[:, 0, content] = turns[:, word]
        kept = (added < np.arange(1, len(distinct))[:, None]).reshape(-1, end - start)
        games.append(_Game(window, np.arange(start, end), content, word, turns, kept))
        size += kept.sum()
        if size >= TOKENS_AT_ONCE:
            yield games
            games, size = [], 0
    if games:
        yield games


def _fragments(windows: Windows, games: list[_Game]) -> Windows:
    places = np.concatenate([game.places[game.kept.nonzero()[1]] for game in games])
    lengths = np.concatenate([game.kept.sum(axis=1) for game in games])
    bounds, numbers = np.append(0, lengths.cumsum()), np.arange(len(lengths))
    return Windows(windows.ids[places], windows.word[places], bounds, numbers, windows.table)
