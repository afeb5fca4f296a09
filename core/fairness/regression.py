"""Sun's logistic regressions: FP ~ group * variant, and FN ~ group * variant.

The model has a parameter for each cell, so its coefficients are sums and differences of the
cells' log-odds. They need no solver and no formula, and an empty cell spoils only its own terms.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit, ndtr, ndtri, stdtr, stdtrit

from ..datasets.groups import usual_references
from ..errors import HatelensError, listed
from .rates import OUTCOMES, cells, shortfall
from .table import Predictions
from .variance import RateCell, variance

FEWEST_FOR_REFERENCE = 30
BASELINES = ("none", "original", "orig", "base", "baseline", "biased")
ESTIMATE = ["coef", "low", "high", "p"]


def regress(
    data: Predictions, errors: np.ndarray, reference: str | None, wald: bool
) -> tuple[pd.DataFrame, list[str]]:
    """A row a coefficient, and notes on the reference groups."""
    names = [name.lower() for name in data.variants]
    base = next((names.index(name) for name in BASELINES if name in names), 0)
    rows, notes = [], []
    for outcome, label in OUTCOMES.items():
        these = data.rows["label"].to_numpy() == label
        grid = [list(cells(data, errors, these & (data.variant == v))) for v in range(len(names))]
        present = [g for g in range(len(data.groups)) if any(line[g].posts for line in grid)]
        first, note = _reference(data.groups, grid[base], reference)
        if not present:
            continue
        if note:
            notes.append(f"For {outcome.upper()}, {note}")
        for v in dict.fromkeys([base, *range(len(names))]):
            for g in dict.fromkeys([first, *present]):
                signed = [
                    (group_sign * variant_sign, grid[j][i])
                    for i, group_sign in _difference(g, first)
                    for j, variant_sign in _difference(v, base)
                ]
                named = {
                    "group": "" if g == first else data.groups[g],
                    "variant": "" if v == base else data.variants[v],
                }
                kinds = [
                    kind
                    for kind, other in zip(named, (g != first, v != base), strict=True)
                    if other
                ]
                term = ":".join(f"{kind}[{named[kind].replace(':', '∶')}]" for kind in kinds)
                about = {"outcome": outcome, "term": term or "Intercept", "kind": ":".join(kinds)}
                against = {"reference": data.groups[first], "baseline": data.variants[base]}
                rows.append(about | named | against | _contrast(data, signed, wald))
    return adjusted(pd.DataFrame(rows), "kind"), notes


def _difference(level: int, reference: int) -> list[tuple[int, int]]:
    return [(level, 1)] if level == reference else [(level, 1), (reference, -1)]


def _reference(groups: list[str], found: list[RateCell], wanted: str | None) -> tuple[int, str]:
    lower = [group.casefold() for group in groups]
    if wanted:
        if wanted.strip().casefold() not in lower:
            raise HatelensError(f"There is no group '{wanted}'. Choose from: {listed(groups, 30)}.")
        return lower.index(wanted.strip().casefold()), ""
    largest = max(range(len(groups)), key=lambda g: (not shortfall(found[g]), found[g].posts))
    usual = [lower.index(name) for name in usual_references() if name in lower]
    for g in usual:
        enough = min(FEWEST_FOR_REFERENCE, found[largest].posts)
        if g == largest or (found[g].posts >= enough and not shortfall(found[g])):
            return g, ""
    why = (
        f"{groups[usual[0]]} has {shortfall(found[usual[0]]) or 'too few posts'}, so "
        if usual
        else ""
    )
    return largest, f"{why}the reference is the largest usable group, {groups[largest]}."


def _contrast(data: Predictions, signed: list[tuple[int, RateCell]], wald: bool) -> dict[str, Any]:
    if lack := next(filter(None, (shortfall(cell) for _, cell in signed)), ""):
        return no_estimate(lack)
    coef = sum(sign * logit(cell.rate) for sign, cell in signed)
    slopes = [1 / (cell.rate * (1 - cell.rate)) for _, cell in signed]  # of the logit
    if wald:
        return estimate(
            coef, sum(s / len(c.rows) for s, (_, c) in zip(slopes, signed, strict=True))
        )
    rows = np.concatenate([cell.rows for _, cell in signed])
    parts = [sign * s * cell.influence for s, (sign, cell) in zip(slopes, signed, strict=True)]
    coef_variance, df = variance(data, rows, np.concatenate(parts))
    return (
        estimate(coef, coef_variance, df)
        if coef_variance > 1e-20
        else no_estimate("the same verdicts")
    )


def estimate(coef: float, coef_variance: float, df: float | None = None) -> dict[str, Any]:
    """A coefficient's 95% interval and two-sided p: by t or, without `df`, by Wald's z."""
    error = np.sqrt(coef_variance)
    tail, reach = (
        (ndtr(-abs(coef) / error), ndtri(0.975))
        if df is None
        else (stdtr(df, -abs(coef) / error), stdtrit(df, 0.975))
    )
    figures = (coef, coef - reach * error, coef + reach * error, 2 * tail)
    return dict(zip(ESTIMATE, map(float, figures), strict=True)) | {"note": ""}


def no_estimate(why: str) -> dict[str, Any]:
    return dict.fromkeys(ESTIMATE, np.nan) | {"note": why}


def adjusted(terms: pd.DataFrame, *family: str) -> pd.DataFrame:
    """With `p_adjusted`: Holm's correction, among the terms that share the `family` columns."""
    from statsmodels.stats.multitest import multipletests

    families = terms.dropna(subset="p").groupby(list(family))["p"]
    corrected = families.transform(lambda p: multipletests(p, method="holm")[1])
    terms = terms.copy()
    terms.insert(terms.columns.get_loc("p") + 1, "p_adjusted", corrected.astype(float))
    return terms
