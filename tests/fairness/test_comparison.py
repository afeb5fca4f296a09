import json
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score
from statsmodels.stats.multitest import multipletests

import core
from benchmarks.measures import WORLDS, rejections
from core.evaluation.measures import auc, interval, macro_f1


@pytest.fixture(scope="module")
def posts():
    random = np.random.default_rng(0)
    label = (random.random(400) < 0.3).astype(int)
    scores = {
        name: (random.random(400) * (1 - skill) + skill * label).round(2)
        for name, skill in {"weak": 0.1, "twin": 0.11, "strong": 0.4}.items()
    }
    return pd.DataFrame({"text": [f"post {n}" for n in range(400)], "label": label, **scores})


def test_measures_and_their_variances_agree_with_scikit_learn_and_a_bootstrap(posts):
    hate, scores = posts["label"].to_numpy(bool), posts["strong"].to_numpy()
    draws = np.random.default_rng(0).integers(400, size=(1500, 400))
    for measure, said, theirs in [
        (auc, scores, roc_auc_score(hate, scores)),
        (macro_f1, scores > 0.5, f1_score(hate, scores > 0.5, average="macro")),
    ]:
        found, again = measure(hate, said), [measure(hate[d], said[d]).value for d in draws]
        assert found.value == pytest.approx(theirs)
        assert np.linalg.norm(found.parts) == pytest.approx(np.std(again), rel=0.06)
        assert interval(found, 400) == pytest.approx(np.quantile(again, [0.025, 0.975]), abs=0.008)


@pytest.mark.parametrize("world", WORLDS[2:])
def test_equally_good_models_are_rarely_called_different(world):
    assert max(rejections(600, world)) <= 0.08


def test_a_better_model_is_found():
    assert min(rejections(50, WORLDS[0], ahead=0.3)) > 0.8


def test_columns_of_scores_are_compared_with_tests_corrected_for_their_number(posts):
    result = core.compare_models([], posts, score_columns=["weak", "twin", "strong"])
    table, tests = result.table.set_index("model"), result.tests.query("measure == 'auc'")
    for name, row in table.iterrows():
        assert row["auc"] == pytest.approx(roc_auc_score(posts["label"], posts[name]))
        assert row["average_precision"] == average_precision_score(posts["label"], posts[name])
    assert list(tests["p_adjusted"]) == pytest.approx(multipletests(tests["p"], method="holm")[1])
    assert sorted(table.at["strong", "beats"].split(", ")) == ["twin", "weak"]
    assert set(table["beats"][:2]) == {""}
    assert "strong has clearly the highest AUC" in result.finding
    close = core.compare_models([], posts, score_columns=["weak", "twin"])
    assert "is not clearly above" in close.finding


def test_copies_of_a_post_are_no_more_evidence(posts):
    once, thrice = (
        core.compare_models([], table, score_columns=["weak", "twin"]).tests["p"]
        for table in (posts, pd.concat([posts] * 3))
    )
    assert list(thrice) == pytest.approx(list(once), rel=0.02)


def test_posts_of_one_class_have_no_auc_and_no_test(posts):
    result = core.compare_models([], posts.query("label == 1"), score_columns=["weak", "strong"])
    assert result.table["auc"].isna().all()
    assert list(result.tests["note"]) == ["too few posts"]


def test_evaluate_sets_a_model_beside_a_column_on_the_posts_that_both_scored(
    posts, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    posts.assign(strong=posts["strong"].mask(posts.index < 30)).to_csv("a.csv")
    line = ["evaluate", "--model", "gru", "--score-column", "strong", "--dataset", "a.csv"]
    ours, theirs = map(json.loads, cli(*line, "--json").out.splitlines())
    assert (ours["n"], theirs["n"], ours["tests"]) == (370, 370, [])
    assert [test["other"] for test in theirs["tests"]] == ["gru", "gru"]
    assert theirs["intervals"]["auc"][0] < theirs["auc"] < theirs["intervals"]["auc"][1]
    assert "strong has clearly the highest" in cli(*line, "--out", "table.csv").out
    assert list(pd.read_csv("table.csv")["model"]) == ["gru", "strong"]
    result = core.compare_models([core.load_detector("gru")], "a.csv", score_columns=["strong"])
    assert shlex.split(result.command)[1:] == line
