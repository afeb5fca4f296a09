"""Accuracy, macro-F1 and AUC, each with every post's part in its error.

Those parts give a measure's interval. Two models' parts on the same posts give their paired test,
which for AUC is that of DeLong, DeLong and Clarke-Pearson (1988).
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtri

Z_95 = ndtri(0.975)


class Measured(NamedTuple):
    value: float
    parts: np.ndarray  # (posts,) their squares add up to the value's variance


def accuracy(hate: np.ndarray, flagged: np.ndarray) -> Measured:
    right = hate == flagged
    return Measured(float(right.mean()), (right - right.mean()) / len(right))


def macro_f1(hate: np.ndarray, flagged: np.ndarray) -> Measured:
    """The mean F1 of the classes that occur. A post's part is the slope in its cell's count."""
    wrong, sides = hate != flagged, []
    for side in np.unique([hate, flagged]):
        right = (hate == side) & ~wrong
        total = 2 * right.sum() + wrong.sum()
        slopes = 2 * (right * wrong.sum() - wrong * right.sum()) / total**2
        sides.append(Measured(2 * right.sum() / total, slopes))
    return Measured(float(np.mean([s.value for s in sides])), np.mean([s.parts for s in sides], 0))


def auc(hate: np.ndarray, scores: np.ndarray) -> Measured:
    """How often a hateful post scores above a non-hate one. It needs posts of both classes."""
    same = np.where(hate, hate.sum(), (~hate).sum())
    shares = wins(hate, scores) / (len(hate) - same)
    value = float(shares[hate].mean())
    return Measured(value, (shares - value) / np.sqrt(same * np.maximum(same - 1, 1)))


def wins(hate: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """For each post, how many of the other class are on the right side of it. A tie is a half."""
    distinct, level = np.unique(scores, return_inverse=True)
    hates, others = (np.bincount(level[side], minlength=len(distinct)) for side in (hate, ~hate))
    below = others.cumsum() - others / 2
    above = hates.sum() - hates.cumsum() + hates / 2
    return np.where(hate, below[level], above[level])


def wilson(p: Any, n: Any, z: Any = Z_95) -> tuple[Any, Any]:
    """Wilson's interval for a share of n."""
    middle, half = p + z**2 / (2 * n), z * np.sqrt(p * (1 - p) / n + (z / n / 2) ** 2)
    scale = 1 + z**2 / n
    return np.clip((middle - half) / scale, 0, p), np.clip((middle + half) / scale, p, 1)


def interval(measured: Measured, posts: int) -> tuple[float, float]:
    """Wilson's, for the sample size that has this variance; or for `posts`, where it has none."""
    p, variance = measured.value, (measured.parts**2).sum()
    low, high = wilson(p, p * (1 - p) / variance if variance > 1e-20 and 0 < p < 1 else posts)
    return float(low), float(high)
