"""Remedies that act on the detector. To add one, write a function of the posts, and list it.

A remedy gets the training posts, each post's groups joined by `|`, and a seed. It gives the posts
back with a WEIGHT each, and may add more posts after them.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..datasets.counterfactuals import swaps_of

WEIGHT, CELL, PAIR = "remedy_weight", "remedy_cell", "remedy_pair"
MOST_WEIGHT = 20.0  # or one post of a rare kind could steer a whole batch
FEWEST_IN_CELL = 50
DRO_STEP = 0.01
SWAPS = 3
PAIRING = 1.0  # the loss for each logit of distance between a post and its copies


def reweigh(posts: pd.DataFrame, groups: pd.Series, seed: int) -> pd.DataFrame:
    """P(group)·P(label) / P(group, label), under which a group tells nothing of the label.

    Kamiran and Calders 2012. Posts with no group are one group, and a post in several groups gets
    the mean of their weights.
    """
    members = _members(posts, groups)
    expected = members["label"].map(posts["label"].value_counts(normalize=True))
    observed = _size(members, ["group", "label"]) / _size(members, ["group"])
    weights = (expected / observed).groupby(members["post"]).mean()
    return posts.assign(**{WEIGHT: weights.clip(upper=MOST_WEIGHT)})


def group_dro(posts: pd.DataFrame, groups: pd.Series, seed: int) -> pd.DataFrame:
    """Train on whichever group and label is doing worst (Sagawa et al. 2020).

    Each such cell starts with an equal share of the loss, and `worst_cells_first` moves the shares.
    A post in several groups goes to its smallest cell, and tiny cells join the posts with no group.
    """
    members = _members(posts, groups)
    members["group"] = members["group"].where(
        _size(members, ["group", "label"]) >= FEWEST_IN_CELL, ""
    )
    members["size"] = _size(members, ["group", "label"]).where(members["group"] != "", np.inf)
    chosen = members.sort_values("size", kind="stable").drop_duplicates("post").set_index("post")
    cells = chosen.groupby(["group", "label"]).ngroup()
    weights = len(posts) / (cells.nunique() * cells.map(cells.value_counts()))
    return posts.assign(**{WEIGHT: weights.clip(upper=MOST_WEIGHT), CELL: cells})


def worst_cells_first(
    totals: np.ndarray, cells: np.ndarray, losses: np.ndarray, usual: float
) -> np.ndarray:
    """Group DRO's step: add a batch's losses to each cell's total, and give each post's factor.

    The losses are weighted already, so that each cell has an equal part in a batch of the `usual`
    number of posts. A cell's share is then exp(step · its total loss), normalised.
    """
    totals += len(totals) * np.bincount(cells, losses, len(totals)) / usual
    shares = np.exp(DRO_STEP * (totals - totals.max()))
    return (shares / shares.mean())[cells]


def counterfactual(posts: pd.DataFrame, groups: pd.Series, seed: int) -> pd.DataFrame:
    """Pair each post that names a group with copies about other groups (Garg et al. 2019).

    The copies keep the post's label, and share its weight and its PAIR number. Training pulls the
    logits of posts with one number together.
    """
    swaps = swaps_of(posts["text"], SWAPS, seed).stack().dropna().droplevel(1)
    posts = posts.assign(**{WEIGHT: 1 / (1 + swaps.index.value_counts())}).fillna({WEIGHT: 1.0})
    posts[PAIR] = range(len(posts))
    copies = posts.loc[swaps.index].assign(text=swaps.to_numpy())
    # A rationale marks words by their places, which a swap moves.
    return pd.concat([posts, copies.drop(columns="rationale", errors="ignore")], ignore_index=True)


def remedy_columns(posts: pd.DataFrame) -> tuple[np.ndarray, np.ndarray | None, np.ndarray | None]:
    """Each post's weight, cell and pair, as far as the remedy gives them.

    Posts that were added later, to rehearse on, have a weight of 1, one cell, and a pair each.
    """
    weights = posts[WEIGHT].fillna(1).to_numpy() if WEIGHT in posts else np.ones(len(posts))
    cells = pairs = None
    if CELL in posts:
        cells = posts[CELL].fillna(posts[CELL].max() + 1).to_numpy(int)
    if PAIR in posts:
        pairs = np.where(posts[PAIR].isna(), np.arange(len(posts)), posts[PAIR]).astype(int)
    return weights, cells, pairs


def _members(posts: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """A row for each post in each of its groups."""
    names = groups.str.casefold().str.split("|")
    table = pd.DataFrame({"post": posts.index, "group": names, "label": posts["label"]})
    table = table.explode("group", ignore_index=True)
    return table.assign(group=table["group"].str.strip()).drop_duplicates()


def _size(members: pd.DataFrame, keys: list[str]) -> pd.Series:
    return members.groupby(keys)["post"].transform("size")


@dataclass(frozen=True)
class Remedy:
    apply: Callable[[pd.DataFrame, pd.Series, int], pd.DataFrame]
    title: str
    about: str
    needs_groups: bool = True


REMEDIES = {
    "reweigh": Remedy(
        reweigh, "Reweighing", "Weighs posts so that a group tells nothing of the label."
    ),
    "group-dro": Remedy(
        group_dro, "Group DRO", "Trains hardest on the group and label that do worst."
    ),
    "counterfactual": Remedy(
        counterfactual,
        "Counterfactual pairs",
        "Teaches the detector to score a post the same with the group swapped.",
        needs_groups=False,
    ),
}
