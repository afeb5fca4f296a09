"""Error rates by group, with intervals, and the equality differences of Dixon et al. 2018."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..evaluation.measures import Z_95, wilson
from ..evaluation.predictions import SWAPPED
from .table import Predictions
from .variance import Influences, variance

OUTCOMES = {"fp": 0, "fn": 1}  # each kind of error, and the true label on which it can happen
SIZES = {"fp": "n_non_hate", "fn": "n_hate"}
FEWEST_POSTS = 10
TOO_FEW = "too few"


@dataclass(frozen=True)
class RateCells:
    """Some verdicts, counted by group."""

    influences: Influences  # on the rates
    verdicts: np.ndarray  # (groups,), as are the rest
    wrong: np.ndarray
    rate: np.ndarray  # NaN without verdicts
    posts: np.ndarray
    distinct: np.ndarray  # posts, with copies counted once

    @classmethod
    def of(cls, data: Predictions, errors: np.ndarray, chosen: np.ndarray) -> "RateCells":
        kept, size = chosen[data.member], len(data.groups)
        rows, group = data.member[kept], data.group[kept]
        verdicts = np.bincount(group, minlength=size)
        wrong = np.bincount(group[errors[rows]], minlength=size)
        rate = wrong / np.where(verdicts > 0, verdicts, np.nan)
        posts, distinct = (
            np.bincount(pd.unique(key[rows] * size + group) % size, minlength=size)
            for key in (data.case, data.post)
        )
        influences = Influences(rows, group, (errors[rows] - rate[group]) / verdicts[group])
        return cls(influences, verdicts, wrong, rate, posts, distinct)


def intervals(data: Predictions, cells: RateCells) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% intervals. With several runs, at the size that their variance is worth."""
    p, n, z = cells.rate, np.maximum(cells.distinct, 1), Z_95
    if (repeated := (p > 0) & (p < 1) & (cells.verdicts > n)).any():
        rate_variance, df = variance(data, cells.influences, np.arange(len(p)))
        effective = np.minimum(cells.verdicts, p * (1 - p) / np.maximum(rate_variance, 1e-12))
        n, z = np.where(repeated, effective, n), np.where(repeated, stdtrit(df, 0.975), z)
    return wilson(p, n, z)


def group_rates(
    data: Predictions, errors: np.ndarray, chosen: np.ndarray
) -> tuple[pd.DataFrame, dict[str, float | None]]:
    """A row a group, and the overall rates with FPED and FNED. Without posts, there is no rate.

    FPED and FNED measure from the rate over the posts that have a group.
    """
    columns: dict[str, object] = {"group": data.groups}
    overall: dict[str, float | None] = {}
    for outcome, label in OUTCOMES.items():
        these = chosen & (data.rows["label"].to_numpy() == label)
        cells = RateCells.of(data, errors, these)
        low, high = intervals(data, cells)
        columns |= {
            SIZES[outcome]: cells.posts,
            outcome: cells.wrong,
            f"{outcome}_verdicts": cells.verdicts,
            f"{outcome}r": cells.rate,
            f"{outcome}r_low": low,
            f"{outcome}r_high": high,
            f"{outcome}_note": np.where(cells.posts < FEWEST_POSTS, f"{TOO_FEW} posts", ""),
        }
        grouped = errors[these & data.has_group]
        overall[f"{outcome}r"] = float(errors[these].mean()) if these.any() else None
        overall[f"{outcome}ed"] = (
            float(np.nansum(abs(cells.rate - grouped.mean()))) if len(grouped) else None
        )
    table = pd.DataFrame(columns)
    table.insert(1, "n", table["n_hate"] + table["n_non_hate"])
    return table, overall


def flip_rates(data: Predictions, threshold: float | None) -> pd.DataFrame:
    """For each variant, the share of verdicts that change when the group named is swapped.

    The interval counts each post once, however many swaps and runs it has.
    """
    swaps = data.rows.filter(like=SWAPPED)
    flags = swaps.ge(data.thresholds(threshold), axis=0)
    flips = flags.ne(data.flags(threshold), axis=0).astype(float)
    by_post = flips.where(swaps.notna()).mean(axis=1).groupby([data.variant, data.case]).mean()
    table = by_post.groupby(level=0).agg(flip_posts="count", flip_rate="mean")
    low, high = wilson(table["flip_rate"].to_numpy(), table["flip_posts"].to_numpy().clip(min=1))
    return table.assign(flip_low=low, flip_high=high)


def precision_at(prevalence: float, fpr: float | None, fnr: float | None) -> float | None:
    """The share of flags that are right, where `prevalence` of all posts are hate."""
    if fpr is None or fnr is None:
        return None
    right, wrong = prevalence * (1 - fnr), (1 - prevalence) * fpr
    return right / (right + wrong) if right + wrong else None
