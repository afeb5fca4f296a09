"""Sun's logistic regressions, FP ~ group * variant and FN ~ group * variant, for every pair.

The model has a parameter for each cell, so its coefficients are sums and differences of the
cells' log-odds. They need no solver and no formula, and a thin cell spoils only its own terms.
"""

from collections.abc import Iterator
from math import comb

import numpy as np
import pandas as pd

from ..datasets.groups import usual_references
from ..errors import HatelensError, listed
from ..evaluation.titles import ERROR_TITLES
from .contrasts import Columns, adjusted, contrasts, no_estimate
from .rates import FEWEST_POSTS, OUTCOMES, TOO_FEW, RateCells
from .table import Predictions

GAP, CHANGE = "group", "group:variant"  # the kinds of term that compare two groups
FEWEST_FOR_REFERENCE = 30
MAX_PAIRS = 4_000_000
Grid = dict[str, list[RateCells]]  # for each outcome, each variant's cells; the baseline is first


def grid_of(data: Predictions, errors: np.ndarray) -> Grid:
    label, variants = data.rows["label"].to_numpy(), range(len(data.variants))
    return {
        outcome: [
            RateCells.of(data, errors, (label == truth) & (data.variant == v)) for v in variants
        ]
        for outcome, truth in OUTCOMES.items()
    }


def all_pairs(data: Predictions, grid: Grid, wald: bool) -> pd.DataFrame:
    """Each variant's gap between each two groups that have enough posts, and its change.

    `group` is the one with the higher odds of error, or whose odds rose more.
    """
    plan = [
        (outcome, v, cells, np.flatnonzero(np.min([c.posts for c in cells], 0) >= FEWEST_POSTS))
        for outcome, variants in grid.items()
        for v, variant in enumerate(variants)
        for cells in ([[variant], [variant, variants[0]]] if v else [[variant]])
    ]
    if (count := sum(comb(len(usable), 2) for *_, usable in plan)) > MAX_PAIRS:
        raise HatelensError(
            f"These groups and variants make {count:,} pairs to test, and the limit is "
            f"{MAX_PAIRS:,}. Audit fewer variants at once."
        )
    names, parts = np.array(data.groups, object), []
    for outcome, v, cells, usable in plan:
        first, second = usable[np.array(np.triu_indices(len(usable), 1))]
        found = contrasts(data, cells, first, second, wald)
        lower, is_change = found["coef"] < 0, len(cells) > 1
        group, other = np.where(lower, second, first), np.where(lower, first, second)
        before = cells[1].rate if is_change else np.full(len(names), np.nan)
        about = {
            "outcome": outcome,
            "kind": CHANGE if is_change else GAP,
            "variant": data.variants[v],
            "baseline": data.variants[0],
            "group": names[group],
            "other": names[other],
            "rate": cells[0].rate[group],
            "other_rate": cells[0].rate[other],
            "rate_before": before[group],
            "other_rate_before": before[other],
        }
        parts.append(pd.DataFrame(about | found | _reversed(found, lower)))
    return adjusted(pd.concat(parts, ignore_index=True), "kind")


def _reversed(found: Columns | pd.DataFrame, where: np.ndarray | pd.Series) -> Columns:
    mirrors = {"coef": "coef", "low": "high", "high": "low"}
    return {name: np.where(where, -found[end], found[name]) for name, end in mirrors.items()}


def references(
    data: Predictions, grid: Grid, wanted: str | None, wald: bool
) -> tuple[dict[str, int], list[str]]:
    """Each outcome's reference group, if it has any posts, and notes on how they were chosen."""
    chosen, notes = {}, []
    for outcome, variants in grid.items():
        group, note = _reference(data.groups, variants[0], wanted, wald)
        if any(cells.posts.any() for cells in variants):
            chosen[outcome] = group
            if note:
                notes.append(f"For {ERROR_TITLES[outcome].lower()}, {note}")
    return chosen, notes


def regress(
    data: Predictions, grid: Grid, pairs: pd.DataFrame, reference: dict[str, int], wald: bool
) -> pd.DataFrame:
    """A row a coefficient.

    A term that compares two groups is its row of `pairs`, so it is corrected for every pair, and
    no choice of reference makes it clearer.
    """
    terms = pd.DataFrame(
        term
        for outcome, first in reference.items()
        for term in _terms(data, outcome, grid[outcome], first, pairs, wald)
    )
    corrected = adjusted(terms, "kind")
    if "p_adjusted" in terms:
        corrected["p_adjusted"] = terms["p_adjusted"].fillna(corrected["p_adjusted"])
    return corrected


def _terms(
    data: Predictions,
    outcome: str,
    variants: list[RateCells],
    first: int,
    pairs: pd.DataFrame,
    wald: bool,
) -> Iterator[Columns]:
    reference, present = data.groups[first], np.sum([cells.posts for cells in variants], 0)
    others = [name for g, name in enumerate(data.groups) if present[g] and g != first]
    tested = _against(pairs[pairs["outcome"] == outcome], reference)
    for v, variant in enumerate(data.variants):
        cells = [variants[v], variants[0]] if v else [variants[0]]
        intercept = contrasts(data, cells, np.array([first]), None, wald)
        found = {"": {name: column[0] for name, column in intercept.items()}}
        for group in others:
            key = (CHANGE if v else GAP, variant, group)
            found[group] = tested.get(key) or no_estimate(f"{TOO_FEW} posts")
        for group, figures in found.items():
            named = {"group": group, "variant": variant if v else ""}
            kinds = [kind for kind, other in zip(named, (group, v), strict=True) if other]
            term = ":".join(f"{kind}[{named[kind].replace(':', '∶')}]" for kind in kinds)
            about = {"outcome": outcome, "term": term or "Intercept", "kind": ":".join(kinds)}
            yield about | named | {"reference": reference, "baseline": data.variants[0]} | figures


def _against(pairs: pd.DataFrame, reference: str) -> dict[tuple[str, str, str], Columns]:
    """The figures of each group less the reference, by kind, variant and group."""
    pairs = pairs[(pairs["group"] == reference) | (pairs["other"] == reference)]
    turned = pairs["group"] == reference
    figures = pairs.loc[:, "coef":].assign(**_reversed(pairs, turned)).to_dict("records")
    group = np.where(turned, pairs["other"], pairs["group"])
    return dict(zip(zip(pairs["kind"], pairs["variant"], group, strict=True), figures, strict=True))


def _reference(
    groups: list[str], cells: RateCells, wanted: str | None, wald: bool
) -> tuple[int, str]:
    lower = [group.casefold() for group in groups]
    if wanted:
        if wanted.strip().casefold() not in lower:
            raise HatelensError(f"There is no group '{wanted}'. Choose from: {listed(groups, 30)}.")
        return lower.index(wanted.strip().casefold()), ""
    usable = cells.posts >= FEWEST_POSTS
    if wald:  # it has no estimate at a rate of 0 or 1
        usable &= (cells.rate > 0) & (cells.rate < 1)
    largest = max(range(len(groups)), key=lambda g: (usable[g], cells.posts[g]))
    enough = min(FEWEST_FOR_REFERENCE, cells.posts[largest])
    usual = [lower.index(name) for name in usual_references() if name in lower]
    for g in usual:
        if g == largest or (cells.posts[g] >= enough and usable[g]):
            return g, ""
    why = ""
    if usual:
        lack = "posts" if cells.posts[usual[0]] < enough else "errors or right verdicts"
        why = f"{groups[usual[0]]} has {TOO_FEW} {lack}, so "
    return largest, f"{why}the reference is the largest usable group, {groups[largest]}."
