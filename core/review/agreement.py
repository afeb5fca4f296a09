"""Several people's decisions on one queue: the majority, their agreement, and their splits."""

import pandas as pd

from .queue import CHOICES

_SURE = list(CHOICES[:3])


def votes(decisions: pd.DataFrame) -> pd.DataFrame:
    """A row for each post that was decided, and a column of counts for each choice."""
    counts = decisions.groupby(["post", "decision"]).size().unstack(fill_value=0)
    return counts.reindex(columns=list(CHOICES), fill_value=0)


def majority(decisions: pd.DataFrame) -> pd.Series:
    """Each post's commonest choice. "Unsure" is no vote, and a tie is "unsure"."""
    counts = votes(decisions)[_SURE]
    leaders = counts.eq(counts.max(axis=1), axis=0).sum(axis=1)
    return counts.idxmax(axis=1).where(leaders == 1, "unsure")


def final_decisions(decisions: pd.DataFrame) -> pd.Series:
    """By post: this person's own decision, or else the majority's."""
    mine = decisions[decisions["mine"]].set_index("post")["decision"]
    others = decisions[~decisions["post"].isin(mine.index)]
    return pd.concat([mine, majority(others)]) if len(others) else mine


def krippendorff_alpha(decisions: pd.DataFrame) -> float | None:
    """1 − observed / expected disagreement, for nominal data. "Unsure" counts as no decision.

    None where no post was decided twice, or where everybody always made one and the same choice.
    """
    counts = _decided_twice(decisions)[_SURE].to_numpy()
    each, totals = counts.sum(axis=1), counts.sum(axis=0)
    if (totals > 0).sum() < 2:
        return None
    observed = ((each**2 - (counts**2).sum(axis=1)) / (each - 1)).sum()
    expected = (totals.sum() ** 2 - (totals**2).sum()) / (totals.sum() - 1)
    return float(1 - observed / expected)


def splits(decisions: pd.DataFrame) -> pd.DataFrame:
    """The votes on posts that people disagree about, those with the most dissent first."""
    counts = _decided_twice(decisions)
    dissent = counts[_SURE].sum(axis=1) - counts[_SURE].max(axis=1)
    return counts.loc[dissent[dissent > 0].sort_values(ascending=False, kind="stable").index]


def _decided_twice(decisions: pd.DataFrame) -> pd.DataFrame:
    counts = votes(decisions)
    return counts[counts[_SURE].sum(axis=1) > 1]
