import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

import core
from core.detectors.card import Card, Recipe
from core.detectors.protocol import Detector, Scores
from core.fairness.trade_offs import BOTH_LOST, GAINED, LOST, NOT_NARROWED, judgements


def model(variant, a, b, shrink=1.0):
    """At 90% recall it flags `a` and `b` of two groups' 200 non-hate posts each."""
    wrong = np.concatenate([np.arange(200) < a, np.arange(200) < b])
    scores = np.concatenate([np.where(wrong, 0.9, 0.1), np.linspace(0.5, 0.8, 100)])
    group = [*np.repeat(["a", "<b>b</b>"], 200), *[""] * 100]
    label = np.repeat([0, 1], [400, 100])
    columns = {"label": label, "p_hate": shrink * scores, "group": group, "variant": variant}
    return pd.DataFrame(columns).rename_axis("post").reset_index()


@pytest.fixture(scope="module")
def table():
    models = [model("none", 80, 20), model("timid", 80, 20, 0.5), model("up", 30, 25)]
    return pd.concat([*models, model("down", 78, 70)])


def test_a_model_that_only_flags_less_looks_fairer_at_a_threshold_but_not_at_equal_recall(table):
    plain, equal = (
        core.audit(table, recall=recall).variants.set_index("variant") for recall in (None, 0.9)
    )
    assert plain.at["timid", "fped"] == 0 < plain.at["none", "fped"]
    assert equal.at["timid", "fped"] == equal.at["none", "fped"] == pytest.approx(0.3)
    assert list(equal["fnr"]) == pytest.approx([0.1] * 4)


def test_a_trade_off_says_who_gained_and_what_it_cost(table):
    found = core.audit(table, recall=0.9).trade_offs
    assert list(found["how"]) == ["", NOT_NARROWED, GAINED, LOST]
    assert list(found["closed"]) == pytest.approx([0, 0, 55 / 60, 52 / 60])
    assert (found["gap_low"] < found["gap"]).all()
    rows = [rows for _, rows in table.groupby("variant", sort=False)]
    cuts = [r.query("label == 1")["p_hate"].nlargest(90).min() for r in rows]
    f1 = [
        f1_score(r.label, r.p_hate >= c, average="macro") for r, c in zip(rows, cuts, strict=True)
    ]
    assert list(found["cost"]) == pytest.approx(f1[0] - np.array(f1))
    said = judgements(found)["fp"]
    assert "With up, 92% of this gap is gone (15% against 12.5%)" in said
    assert f"{GAINED}. The change is clear." in said


def test_a_gap_between_two_rates_of_zero_still_has_an_interval():
    found = core.audit(pd.concat([model("none", 80, 20), model("new", 0, 0)]), recall=0.9)
    assert found.trade_offs["gap_low"][1] < -0.005


def test_a_gap_that_closes_while_both_rates_rise_is_called_that():
    found = core.audit(pd.concat([model("none", 80, 20), model("bad", 99, 98)]), recall=0.9)
    assert f"But {BOTH_LOST}." in judgements(found.trade_offs)["fp"]


@pytest.mark.parametrize(
    ("options", "scores", "message"),
    [
        ({"recall": 0}, 0.5, "above 0"),
        ({"recall": 0.9, "threshold": 0.3}, 0.5, "not both"),
        ({"recall": 0.9}, 1, "plain verdicts"),
    ],
)
def test_a_recall_that_cannot_be_had_is_refused(options, scores, message):
    with pytest.raises(core.HatelensError, match=message):
        core.audit(model("none", 1, 1).assign(p_hate=scores), **options)


def test_tied_scores_that_overshoot_the_recall_are_owned_up_to():
    notes = core.audit(model("none", 1, 1).assign(p_hate=0.5), recall=0.5).notes
    assert "Many scores tie, so Baseline catches 100%." in notes


class Prejudiced(Detector):
    card = Card(name="prejudiced", recipe=Recipe(kind="svm"))

    def score(self, texts, progress=None):
        flags = ["Muslims" in text or "vermin" in text for text in texts]
        return Scores({"hate": np.where(flags, 3.0, -3.0)})


def test_the_flip_rate_counts_the_posts_that_name_a_group_and_a_table_goes_by_those_groups():
    texts = ["Muslims live here", "Jews are vermin", "Muslims are vermin", "nice weather"]
    posts = pd.DataFrame({"text": texts, "label": [0, 1, 1, 0]})
    result = core.audit(core.predict(Prejudiced(), posts, flips=True))
    assert list(result.variants.loc[0, ["flip_posts", "flip_rate"]]) == pytest.approx([3, 1 / 3])
    assert dict(result.groups[["group", "n"]].to_numpy()) == {"Jews": 1, "Muslims": 2}
    assert result.command.endswith("--flips --by named")


def test_a_report_stands_alone_and_its_command_makes_the_same_audit(
    table, cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    table.rename(columns={"p_hate": "Their score"}).to_csv("theirs.csv")
    line = ["--predictions", tmp_path / "theirs.csv", "--score-column", "their score", "--json"]
    first = json.loads(cli("audit", *line, "--recall", 0.9, "--report", "a.html").out)
    assert json.loads(cli(*shlex.split(first["command"])[1:], "--json").out) == first
    page = (tmp_path / "a.html").read_text("utf-8")
    body = page.partition("<body>")[2]
    assert body.count("Plotly.newPlot") == 3
    assert all(text in body for text in ("92% of this gap", "recall 0.9", "2,000 rows of theirs"))
    assert not re.search("<b>b|<script src|<link", body)
    assert str(tmp_path) not in page
    assert "must end in .html" in cli("audit", *line, "--report", "a.pdf").err
