"""Subgroup, BPSN and BNSP AUC (Borkan et al. 2019), which need no threshold."""

import numpy as np
import pandas as pd

from ..evaluation.measures import wins
from .rates import FEWEST_POSTS
from .table import Predictions

AUCS = {"subgroup_auc": "Subgroup", "bpsn_auc": "BPSN", "bnsp_auc": "BNSP"}
POWER = -5  # Jigsaw's, which weighs the worst groups most


def bias_aucs(data: Predictions) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each variant and group, and one for each variant. Both are means over runs.

    A variant has its `auc`, the power mean of each bias AUC, and `jigsaw`, the mean of those four.
    An AUC with fewer than FEWEST_POSTS on a side is left out of the power mean.
    """
    hate, scores = data.rows["label"].to_numpy(bool), data.rows["p_hate"].to_numpy()
    by_group, overall = [], []
    for model, chosen in enumerate(data.models):
        variant = data.variants[data.variant[chosen[0]]]
        inside = data.model[data.member] == model
        member = np.searchsorted(chosen, data.member[inside])
        values, fewest, auc = _aucs(
            hate[chosen], scores[chosen], member, data.group[inside], len(data.groups)
        )
        by_group.append(values.assign(variant=variant, group=data.groups))
        with np.errstate(divide="ignore"):  # an AUC of 0 rightly gives a mean of 0
            means = (values.where(fewest >= FEWEST_POSTS) ** POWER).mean() ** (1 / POWER)
        jigsaw = np.mean([auc, *means])
        overall.append({"variant": variant, "auc": auc, **means, "jigsaw": jigsaw})
    return (
        pd.concat(by_group).groupby(["variant", "group"], sort=False).mean().reset_index(),
        pd.DataFrame(overall).groupby("variant", sort=False).mean().reset_index(),
    )


def _aucs(
    hate: np.ndarray, scores: np.ndarray, member: np.ndarray, group: np.ndarray, groups: int
) -> tuple[pd.DataFrame, np.ndarray, float]:
    """One model's AUCs by group, the posts on the smaller side of each, and its overall AUC.

    A group's wins against the background are its wins against all, less those within itself. So
    the posts are sorted once for all groups, where a loop over them would sort three times each.
    """
    is_hate, level = hate[member], np.unique(scores, return_inverse=True)[1]

    def total(side: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(group[side], None if values is None else values[side], groups)

    hates, others, against_all = total(is_hate), total(~is_hate), wins(hate, level)
    # Ordered by group first, a hateful post also beats all the non-hate of the groups before it.
    within = total(is_hate, wins(is_hate, group * len(scores) + level[member]))
    within -= hates * (others.cumsum() - others)
    won = [within, *(total(side, against_all[member]) - within for side in (~is_hate, is_hate))]
    sides = np.array(
        [[hates, others], [hate.sum() - hates, others], [hates, (~hate).sum() - others]]
    )
    with np.errstate(invalid="ignore"):  # without a pair to order, there is no AUC
        auc = against_all[hate].sum() / (hate.sum() * (~hate).sum())
        values = pd.DataFrame(dict(zip(AUCS, won / sides.prod(1), strict=True)))
    return values, sides.min(1).T, float(auc)
