"""A word's mean push over a corpus, how sure that is, and which way it leans."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit


def post_sums(uses: pd.DataFrame) -> pd.DataFrame:
    """From a row a use (word, post, copies, push), the sums for each word that `bias_scores` needs.

    Sums over different posts can be added, so a corpus can be read in pieces.
    """
    weighted = uses.assign(push=uses["push"] * uses["copies"])
    posts = weighted.groupby(["word", "post"])[["copies", "push"]].sum()
    count, push = posts["copies"], posts["push"]
    terms = {
        "posts": 1,
        "count": count,
        "push": push,
        "count²": count**2,
        "push²": push**2,
        "count·push": count * push,
    }
    return pd.DataFrame(terms).groupby("word").sum()


def bias_scores(sums: pd.DataFrame) -> pd.DataFrame:
    """Each word's mean push toward non-hate, with a 95% t interval; none for a word of one post.

    Uses in one post, or in copies of it, are not independent, so the error is clustered by post.
    """
    mean, posts = sums["push"] / sums["count"], sums["posts"].where(sums["posts"] > 1)
    squares = sums["push²"] - 2 * mean * sums["count·push"] + mean**2 * sums["count²"]
    error = np.sqrt(squares.clip(lower=0) * posts / (posts - 1)) / sums["count"]
    score, reach = 0 - mean, stdtrit(posts - 1, 0.975) * error
    return pd.DataFrame(
        {"count": sums["count"], "bias_score": score, "low": score - reach, "high": score + reach}
    )


def leanings(scores: pd.DataFrame, margin: float, names_group: Sequence[bool]) -> np.ndarray:
    """A word leans one way when its whole interval lies beyond the margin."""
    cases = [np.asarray(names_group), scores["high"] < -margin, scores["low"] > margin]
    return np.select(cases, ["group", "hate", "non-hate"], "neutral")
