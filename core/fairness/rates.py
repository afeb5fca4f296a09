"""Error rates by group, with intervals, and the equality differences of Dixon et al. 2018."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from .table import Predictions
from .variance import RateCell, variance

OUTCOMES = {"fp": 0, "fn": 1}  # each kind of error, and the true label on which it can happen
FEWEST_POSTS = 10
TOO_FEW = "too few"


def cells(data: Predictions, errors: np.ndarray, chosen: np.ndarray) -> Iterator[RateCell]:
    """A cell for each group, from the chosen rows."""
    kept = chosen[data.member]
    order = np.argsort(data.group[kept], kind="stable")
    ends = np.cumsum(np.bincount(data.group[kept], minlength=len(data.groups)))
    return (
        RateCell.of(data, rows, errors) for rows in np.split(data.member[kept][order], ends[:-1])
    )


def shortfall(cell: RateCell) -> str:
    """Why a cell's odds of error cannot be estimated, if they cannot."""
    if cell.posts < FEWEST_POSTS:
        return f"{TOO_FEW} posts"
    return {0.0: f"{TOO_FEW} errors", 1.0: f"{TOO_FEW} right verdicts"}.get(cell.rate, "")


def interval(data: Predictions, cell: RateCell) -> tuple[float, float]:
    """Wilson's 95% interval. With several runs, at the size that their variance is worth."""
    p, n, z = cell.rate, float(cell.posts), ndtri(0.975)
    if 0 < p < 1 and len(cell.rows) > len(np.unique(data.post[cell.rows])):
        rate_variance, df = variance(data, cell.rows, cell.influence)
        n, z = min(len(cell.rows), p * (1 - p) / max(rate_variance, 1e-12)), stdtrit(df, 0.975)
    half = z * np.sqrt(p * (1 - p) / n + (z / n / 2) ** 2)
    low, high = (p + z**2 / (2 * n) + np.array([-half, half])) / (1 + z**2 / n)
    return float(np.clip(low, 0, p)), float(np.clip(high, p, 1))


def group_rates(
    data: Predictions, errors: np.ndarray, chosen: np.ndarray
) -> tuple[pd.DataFrame, dict[str, float | None]]:
    """A row a group, and the overall rates with FPED and FNED. Without posts, there is no rate."""
    columns: dict[str, list] = {"group": data.groups}
    overall: dict[str, float | None] = {}
    for outcome, label in OUTCOMES.items():
        these = chosen & (data.rows["label"].to_numpy() == label)
        found = list(cells(data, errors, these))
        rates = [cell.rate if cell.posts else np.nan for cell in found]
        ends = [interval(data, cell) if cell.posts else (np.nan, np.nan) for cell in found]
        columns |= {
            "n_hate" if label else "n_non_hate": [cell.posts for cell in found],
            outcome: [int(cell.wrong.sum()) for cell in found],
            f"{outcome}_verdicts": [len(cell.rows) for cell in found],
            f"{outcome}r": rates,
            f"{outcome}r_low": [low for low, _ in ends],
            f"{outcome}r_high": [high for _, high in ends],
            f"{outcome}_note": list(map(shortfall, found)),
        }
        whole = float(errors[these].mean()) if these.any() else None
        gaps = [abs(whole - rate) for rate in rates if whole is not None and not np.isnan(rate)]
        overall |= {f"{outcome}r": whole, f"{outcome}ed": float(sum(gaps)) if gaps else None}
    table = pd.DataFrame(columns)
    table.insert(1, "n", table["n_hate"] + table["n_non_hate"])
    return table, overall


def precision_at(prevalence: float, fpr: float | None, fnr: float | None) -> float | None:
    """The share of flags that are right, where `prevalence` of all posts are hate."""
    if fpr is None or fnr is None:
        return None
    right, wrong = prevalence * (1 - fnr), (1 - prevalence) * fpr
    return right / (right + wrong) if right + wrong else None
