"""What an audit does and does not support, from its table of every pair of groups."""

import pandas as pd

from ..errors import listed
from ..evaluation.titles import variant_title
from .contrasts import ALPHA
from .rates import FEWEST_POSTS, SIZES
from .regression import CHANGE, GAP
from .table import Predictions

ERRORS = {"fp": "non-hate posts are flagged", "fn": "hate is missed"}


def finding(
    data: Predictions, threshold: float | None, rates: pd.DataFrame, pairs: pd.DataFrame
) -> str:
    """About the gaps between groups and, if there are variants, about how those change."""
    gaps, changes = pairs[pairs["kind"] == GAP], pairs[pairs["kind"] == CHANGE]
    if len(data.variants) == 1:
        sentences = [_about(gaps, "gap")]
    else:
        shared, differing = _verdicts_compared(data, threshold)
        if shared == data.case.max() + 1 and not differing:
            baseline = gaps[gaps["variant"] == data.variants[0]]
            sentences = ["The detectors give the same verdicts.", _about(baseline, "gap")]
        else:
            sentences = [_about(changes, "change in a gap"), _gaps_by_variant(gaps)]
            if shared:
                sentences.insert(0, f"The verdicts differ on {differing:,} of {shared:,} posts.")
    sizes = rates[list(SIZES.values())]
    thin = rates.loc[((sizes > 0) & (sizes < FEWEST_POSTS)).any(axis=1), "group"].nunique()
    if len(pairs) and thin:
        sentences.append(f"Groups with too few posts for some tests: {thin:,}.")
    if untested := pairs["p"].isna().sum():
        sentences.append(f"Pairs with a rate of 0% or 100%, which Wald cannot test: {untested:,}.")
    return " ".join(filter(None, sentences))


def _verdicts_compared(data: Predictions, threshold: float | None) -> tuple[int, int]:
    """How many posts every variant scored, and on how many of those they disagree."""
    flagged = pd.Series(data.flags(threshold)).groupby([data.case, data.variant]).mean()
    shares = flagged.unstack().dropna().to_numpy()
    return len(shares), int((shares != shares[:, :1]).any(axis=1).sum())


def _about(pairs: pd.DataFrame, what: str) -> str:
    tested = pairs.dropna(subset="p")
    if tested.empty:
        lack = "posts" if pairs.empty else "errors or right verdicts"
        return f"There are too few {lack} to test any {what} between two groups."
    clear = tested[tested["p_adjusted"] < ALPHA]
    if clear.empty:
        return (
            f"This data shows no clear {what} between groups, which is not proof that there is "
            f"none ({len(tested):,} tested)."
        )
    top = clear.sort_values(["p", "coef"], ascending=[True, False]).iloc[0]
    claim = _gap(top) if top["kind"] == GAP else _change(top)
    counted = "gaps" if top["kind"] == GAP else "changes"
    return (
        f"The data shows that {claim}, though not why. Clear {counted} between two groups: "
        f"{len(clear):,} of {len(tested):,}."
    )


def _gap(pair: pd.Series) -> str:
    return (
        f"{ERRORS[pair['outcome']]} more often for {pair['group']} than for {pair['other']} "
        f"({percent(pair['rate'])} against {percent(pair['other_rate'])})"
    )


def _change(pair: pd.Series) -> str:
    """Led by a group that moved the way that it says: both may have risen, or both fallen."""
    rose, fell = pair["rate"] - pair["rate_before"], pair["other_rate_before"] - pair["other_rate"]
    group = f"{pair['group']} ({percent(pair['rate_before'])} to {percent(pair['rate'])})"
    other = (
        f"{pair['other']} ({percent(pair['other_rate_before'])} to {percent(pair['other_rate'])})"
    )
    way, first, second = ("more", group, other) if rose >= fell else ("less", other, group)
    return (
        f"going from {variant_title(pair['baseline'])} to {variant_title(pair['variant'])}, "
        f"{ERRORS[pair['outcome']]} {way} often for {first}, relative to {second}"
    )


def _gaps_by_variant(gaps: pd.DataFrame) -> str:
    tested = gaps.dropna(subset="p")
    clear = (tested["p_adjusted"] < ALPHA).groupby(tested["variant"], sort=False)
    counts = [f"{found.sum():,} of {len(found):,} with {variant_title(v)}" for v, found in clear]
    return f"Clear gaps: {listed(counts, 5)}." if counts else ""


def percent(rate: float) -> str:
    """To one decimal place, as in the charts, unless that would make it 0."""
    return f"{100 * rate:.1g}%" if rate < 0.001 else f"{100 * rate:.1f}".removesuffix(".0") + "%"
