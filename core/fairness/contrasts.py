"""Sums and differences of cells' log-odds of error, with tests that hold at rates of 0 and 1.

Arrays have a column for each contrast and, where they have two axes, a row for each of its cells.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit, ndtr, ndtri, rel_entr, stdtr, stdtrit

from .rates import FEWEST_POSTS, TOO_FEW, RateCells
from .table import Predictions
from .variance import Influences, variance

ALPHA = 0.05
ESTIMATE = ["coef", "low", "high", "p"]
Columns = dict[str, Any]
_GAP = np.array([[1], [-1]])
_ONE_ERROR = 0.9  # effective counts are not whole numbers


def contrasts(
    data: Predictions,
    variants: list[RateCells],
    groups: np.ndarray,
    others: np.ndarray | None,
    wald: bool,
) -> Columns:
    """Each group's log-odds, less the other's; of two variants, the first less the second."""
    sides = [groups] if others is None else [groups, others]
    signs = np.outer(_GAP[: len(variants)], _GAP[: len(sides)]).reshape(-1, 1)

    def each(name: str) -> np.ndarray:
        return np.array([getattr(cells, name)[side] for cells in variants for side in sides])

    rate, n = each("rate"), each("distinct")
    note = np.full(len(groups), "", object)
    with np.errstate(divide="ignore", invalid="ignore"):  # such contrasts get a note, and no figure
        if wald:
            coef_variance = (1 / (each("verdicts") * rate * (1 - rate))).sum(0)
            found = estimate((signs * logit(rate)).sum(0), coef_variance)
            note[(rate == 1).any(0)] = f"{TOO_FEW} right verdicts"
            note[(rate == 0).any(0)] = f"{TOO_FEW} errors"
        else:
            sampled, df = variance(data, _on_log_odds(variants), groups, others)
            # Half a post more in each cell: one whose verdicts never vary is still uncertain.
            prior = (0.5 * (_slope(rate, n) / n) ** 2).sum(0)
            found = estimate(_log_odds(signs, rate, n), sampled + prior, df)
            if len(variants) == 1 and others is not None:
                independent = (_slope(rate, n) ** 2 * rate * (1 - rate) / n).sum(0)
                design_effect = (sampled + prior) / (independent + prior)
                found |= _likelihood_ratio(rate, n / design_effect, df, found)
    note[(each("posts") < FEWEST_POSTS).any(0)] = f"{TOO_FEW} posts"
    return {name: np.where(note == "", found[name], np.nan) for name in ESTIMATE} | {"note": note}


def _slope(rate: np.ndarray, n: np.ndarray) -> np.ndarray:
    """Of the logit, at Firth's estimate of the rate."""
    firth = (np.nan_to_num(rate) * n + 0.5) / (n + 1)
    return 1 / (firth * (1 - firth))


def _on_log_odds(variants: list[RateCells]) -> Influences:
    parts = [cells.influences for cells in variants]
    values = [
        sign * _slope(cells.rate, cells.distinct)[part.group] * part.values
        for sign, cells, part in zip((1, -1), variants, parts, strict=False)
    ]
    rows, group = [part.rows for part in parts], [part.group for part in parts]
    return Influences(np.concatenate(rows), np.concatenate(group), np.concatenate(values))


def _log_odds(signs: np.ndarray, rate: np.ndarray, n: np.ndarray) -> np.ndarray:
    """A rate of 0 or 1 gets half a post each way, as in Firth's method.

    The other cells get the same share of their posts. Half a post each would put 0 of 10 far
    above 0 of 10,000.
    """
    at_0, at_1 = (np.where(rate == end, 0.5 / n, 0).max(0) for end in (0, 1))
    wrong, right = np.where(at_0 > 0, at_0, at_1), np.where(at_1 > 0, at_1, at_0)
    return (signs * np.log((rate + wrong) / (1 - rate + right))).sum(0)


def _likelihood_ratio(rate: np.ndarray, n: np.ndarray, df: np.ndarray, wald: Columns) -> Columns:
    """Two rates' likelihood-ratio test with Yates's correction, and the interval that it gives.

    It is close to Fisher's exact test, and also takes effective counts. On a side where the data
    sets no limit, the interval keeps Firth's.
    """
    wrong, critical = rate * n, stdtrit(df, 1 - ALPHA / 2) ** 2
    expected = n * wrong.sum(0) / n.sum(0)
    excess = wrong[0] - expected[0]
    corrected = expected + _GAP * np.sign(excess) * np.maximum(abs(excess) - 0.5, 0)
    p = 2 * stdtr(df, -np.sqrt(_deviance(corrected, expected, n)))
    low, high = _lowest(wrong, n, critical), -_lowest(wrong[::-1], n[::-1], critical)
    return {
        "low": np.where(np.isnan(low), np.minimum(wald["low"], 0), low),
        "high": np.where(np.isnan(high), np.maximum(wald["high"], 0), high),
        "p": np.where(np.isnan(np.where(excess > 0, low, high)), 1, p),
    }


def _deviance(wrong: np.ndarray, expected: np.ndarray, n: np.ndarray) -> np.ndarray:
    return np.maximum(0, 2 * (rel_entr(wrong, expected) + rel_entr(n - wrong, n - expected)).sum(0))


def _lowest(wrong: np.ndarray, n: np.ndarray, critical: np.ndarray) -> np.ndarray:
    """The lowest log odds ratio that the test accepts, by moving errors to the second cell."""
    room = np.minimum(wrong[0], n[1] - wrong[1])
    corrected = wrong - _GAP * 0.5
    accepted, rejected = np.zeros_like(room), room - 0.5
    for _ in range(24):
        moved = (accepted + rejected) / 2
        fits = _deviance(corrected, corrected - _GAP * moved, n) < critical
        accepted, rejected = np.where(fits, moved, accepted), np.where(fits, rejected, moved)
    lowest = (_GAP * logit((corrected - _GAP * accepted) / n)).sum(0)
    return np.where(room < _ONE_ERROR, np.nan, lowest)


def estimate(coef: Any, coef_variance: Any, df: Any = None) -> Columns:
    """A coefficient's 95% interval and two-sided p: by t or, without `df`, by Wald's z."""
    error = np.sqrt(coef_variance)
    tail, reach = (
        (ndtr(-abs(coef) / error), ndtri(1 - ALPHA / 2))
        if df is None
        else (stdtr(df, -abs(coef) / error), stdtrit(df, 1 - ALPHA / 2))
    )
    figures = (coef, coef - reach * error, coef + reach * error, 2 * tail)
    return dict(zip(ESTIMATE, figures, strict=True)) | {"note": ""}


def no_estimate(why: str) -> Columns:
    return dict.fromkeys(ESTIMATE, np.nan) | {"note": why}


def holm(p: np.ndarray) -> np.ndarray:
    """Holm's correction, among the values that are not NaN.

    statsmodels has it, but collects all garbage on each call, which would stall a page's slider.
    """
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    corrected = np.full(len(p), np.nan)
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return corrected


def adjusted(terms: pd.DataFrame, family: str) -> pd.DataFrame:
    """With `p_adjusted`: Holm's correction, among the terms that share the `family` column."""
    p, corrected = terms["p"].to_numpy(float), np.full(len(terms), np.nan)
    for rows in terms.groupby(family).indices.values():
        corrected[rows] = holm(p[rows])
    terms = terms.drop(columns="p_adjusted", errors="ignore")
    terms.insert(terms.columns.get_loc("p") + 1, "p_adjusted", corrected)
    return terms
