"""Training, validation and test splits in which no text stands twice."""

from collections.abc import Set

import numpy as np
import pandas as pd

from ..text.words import fingerprint, text_key

SPLITS = ("train", "validation", "test")
# Shares for validation and test. The papers pool a set and draw their own.
PROTOCOLS = {"publisher": (0.15, 0.15), "sun": (0.15, 0.15), "fahim": (0.08, 0.20)}


def assign_splits(posts: pd.DataFrame, protocol: str = "publisher") -> pd.DataFrame:
    """Keep the splits given, draw the missing ones, and drop copies of held-out texts."""
    keys = posts["text"].map(text_key)
    given = protocol == "publisher" and "split" in posts
    split = posts["split"].copy() if given else pd.Series("train", posts.index)
    if "train" not in set(split):
        split = split.replace("validation", "train")
    total = keys[split == "train"].nunique()
    for name, share in reversed(list(zip(SPLITS[1:], PROTOCOLS[protocol], strict=True))):
        if total and name not in set(split):
            free = split == "train"
            drawn = _draw(keys[free], posts["grade"][free], share * total / keys[free].nunique())
            split[free & keys.isin(drawn)] = name
    rank = split.map(SPLITS.index)
    return posts.assign(split=split)[rank == rank.groupby(keys).transform("max")]


def _draw(keys: pd.Series, grades: pd.Series, share: float) -> list[str]:
    """A share of each grade's distinct texts, the same whatever the order of the rows."""
    random, drawn = np.random.default_rng(0), []
    for _, group in grades.groupby(keys).min().pipe(lambda g: g.groupby(g)):
        count = max(round(share * len(group)), min(1, len(group) - 1))
        drawn += list(group.index[random.permutation(len(group))[:count]])
    return drawn


def held_out(posts: pd.DataFrame, learned: Set[int]) -> pd.DataFrame:
    """The posts whose fingerprints are not among those that a model has learned from."""
    fresh = [fingerprint(text) not in learned for text in posts["text"]]
    return posts[np.array(fresh, bool)]
