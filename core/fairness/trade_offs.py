"""What each variant does to the baseline's clearest gap: who gained, who lost, and at what cost."""

import numpy as np
import pandas as pd

from ..evaluation.measures import macro_f1
from ..evaluation.titles import variant_title
from .contrasts import ALPHA, estimate
from .finding import ERRORS, percent
from .rates import RateCells
from .regression import CHANGE, GAP, Grid
from .table import Predictions
from .variance import variance

GAINED, LOST = "the worse-off group gained", "the other group lost"
BOTH_LOST, NOT_NARROWED = "both groups lost", "not narrowed"


def trade_offs(
    data: Predictions, errors: np.ndarray, grid: Grid, pairs: pd.DataFrame
) -> pd.DataFrame:
    """A row for each kind of error and variant. `group` is the worse off under the baseline.

    `gap` is its rate less the `other`'s, and `closed` the share of the baseline's gap that is gone.
    `how` names the larger cause of that. `p_adjusted` tests the change, or the baseline's own gap.
    """
    hate, parts = data.rows["label"].to_numpy(bool), []
    variants = [data.variant == v for v in range(len(data.variants))]
    quality = np.array([macro_f1(hate[v], (hate != errors)[v]).value for v in variants])
    gaps = pairs[(pairs["kind"] == GAP) & (pairs["variant"] == data.variants[0])].dropna(subset="p")
    for outcome, tested in gaps.groupby("outcome", sort=False):
        pair = tested.sort_values(["p", "coef"], ascending=[True, False]).iloc[0]
        names = list(pair[["group", "other"]])
        worse, other = (np.array([data.groups.index(name)]) for name in names)
        rate, other_rate = np.array([c.rate[[*worse, *other]] for c in grid[outcome]]).T
        if not rate[0] > other_rate[0]:
            continue
        gap = rate - other_rate
        ends = estimate(gap, *np.hstack([_spread(data, c, worse, other) for c in grid[outcome]]))
        gain, loss = rate[0] - rate, other_rate - other_rate[0]
        causes = {NOT_NARROWED: abs(gap) >= gap[0], BOTH_LOST: gain < 0, LOST: loss > gain}
        how = np.select(list(causes.values()), list(causes), GAINED)
        changes = pairs[
            (pairs["kind"] == CHANGE)
            & (pairs["outcome"] == outcome)
            & pairs[["group", "other"]].isin(names).all(axis=1)
        ]
        p_adjusted = changes.set_index("variant")["p_adjusted"].reindex(data.variants[1:])
        columns = {
            "outcome": outcome,
            "variant": data.variants,
            "group": names[0],
            "other": names[1],
            "rate": rate,
            "other_rate": other_rate,
            "gap": gap,
            "gap_low": ends["low"],
            "gap_high": ends["high"],
            "closed": 1 - abs(gap) / gap[0],
            "how": ["", *how[1:]],
            "p_adjusted": [pair["p_adjusted"], *p_adjusted],
            "macro_f1": quality,
            "cost": quality[0] - quality,
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def _spread(
    data: Predictions, cells: RateCells, worse: np.ndarray, other: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A gap's variance, never under that of independent verdicts, and its degrees of freedom."""
    sampled, df = variance(data, cells.influences, worse, other)
    rate = (cells.wrong + 0.5) / (cells.verdicts + 1)  # a rate of 0 is uncertain too
    least = rate * (1 - rate) / np.maximum(cells.verdicts, 1)
    return np.maximum(sampled, least[worse] + least[other]), df


def judgements(table: pd.DataFrame) -> dict[str, str]:
    """For each kind of error, a few sentences: the gap, and the variant that narrows it most."""
    outcomes = table.groupby("outcome", sort=False) if len(table) else []
    return {str(outcome): _judgement(rows) for outcome, rows in outcomes}


def _judgement(table: pd.DataFrame) -> str:
    before = table.iloc[0]
    unsure = "" if before["p_adjusted"] < ALPHA else ", which could be chance"
    baseline = "no remedy" if before["variant"] == "none" else variant_title(before["variant"])
    start = (
        f"With {baseline}, {ERRORS[before['outcome']]} more often for {before['group']} "
        f"than for {before['other']} ({percent(before['rate'])} against "
        f"{percent(before['other_rate'])}){unsure}."
    )
    if not (narrower := table[table["closed"] > 0]).size:
        return f"{start} No other model here has a narrower gap."
    best = narrower.loc[narrower["closed"].idxmax()]
    cause = "But" if best["how"] == BOTH_LOST else "The larger cause is that"
    change = "is clear" if best["p_adjusted"] < ALPHA else "could be chance"
    return (
        f"{start} With {variant_title(best['variant'])}, {best['closed']:.0%} of this gap is "
        f"gone ({percent(best['rate'])} against {percent(best['other_rate'])}). {cause} "
        f"{best['how']}. The change {change}. Macro-F1 goes from {before['macro_f1']:.1%} to "
        f"{best['macro_f1']:.1%}."
    )
