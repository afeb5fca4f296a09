import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import pmean
from sklearn.metrics import roc_auc_score

import core
from benchmarks.measures import looped
from core.fairness.aucs import AUCS


def scored(seed, size=300):
    """Posts in any number of three groups, with many ties."""
    random = np.random.default_rng(seed)
    hate, members = random.random(size) < 0.4, list(random.random((3, size)) < 0.35)
    scores = (0.6 * random.random(size) + 0.2 * hate + 0.2 * members[0]).round(1)
    group = ["|".join(np.array(list("abc"))[inside]) for inside in np.transpose(members)]
    table = pd.DataFrame({"label": hate.astype(int), "p_hate": scores, "group": group})
    return table, looped(hate, scores, members), roc_auc_score(hate, scores)


@given(st.integers(0, 1000))
def test_the_bias_aucs_and_jigsaws_score_agree_with_scikit_learn(seed):
    table, theirs, overall = scored(seed)
    result = core.audit(table)
    assert result.group_aucs[list(AUCS)].to_numpy() == pytest.approx(theirs)
    assert result.aucs["jigsaw"][0] == pytest.approx((overall + pmean(theirs, -5).sum()) / 4)


def test_each_run_is_ranked_alone_and_a_variant_gets_their_mean():
    tables, theirs, _ = zip(*map(scored, range(3)), strict=True)
    names = [("new", 0), ("none", 0), ("new", 1)]
    table = pd.concat(t.assign(variant=v, run=r) for t, (v, r) in zip(tables, names, strict=True))
    found = core.audit(table.sample(frac=1, random_state=0)).group_aucs.set_index("variant")
    assert found.loc["none", list(AUCS)].to_numpy() == pytest.approx(theirs[1])
    assert found.loc["new", list(AUCS)].to_numpy() == pytest.approx((theirs[0] + theirs[2]) / 2)


def test_a_tiny_group_has_only_the_aucs_that_it_can_and_stays_out_of_the_mean():
    table, theirs, _ = scored(0)
    table.loc[table.query("label == 1").nsmallest(2, "p_hate").index, "group"] += "|tiny"
    summary = core.audit(table).summary()
    tiny = summary["group_aucs"][-1]
    assert (tiny["subgroup_auc"], tiny["bpsn_auc"], tiny["bnsp_auc"] < 0.3) == (None, None, True)
    assert summary["aucs"][0]["bnsp_auc"] == pytest.approx(pmean(theirs[:, 2], -5))
