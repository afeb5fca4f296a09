import json

import pandas as pd
import pytest

import core
from core import HatelensError, audit
from core.datasets.groups import grouped
from core.fairness.table import read_predictions


def flags(labels, said, hate_labels=(), positive=None):
    table = pd.DataFrame({"label": labels, "group": "g", "prediction": said})
    return list(read_predictions(table, None, None, hate_labels, positive).rows["p_hate"])


def test_predictions_of_0_and_1_are_no_and_yes_whatever_the_labels_codes(cli, tmp_path):
    (tmp_path / "p.csv").write_text("label,group,prediction\n2,a,1\n1,a,0\n0,a,0\n")
    line = ["audit", "--predictions", tmp_path / "p.csv", "--hate-label", "2", "--json"]
    result = json.loads(cli(*line).out)
    assert (result["fnr"], result["fpr"]) == (0, 0)
    assert "Predictions counted as flags: 1. As no flag: 0." in result["notes"]


@pytest.mark.parametrize(("labels", "hate", "said", "right"), [
    ([0, 1, 2], ["0"], [1, 0, 0], [1, 0, 0]),  # Davidson's codes, and a yes or no
    ([0, 1, 2], ["0"], [0, 1, 2], [1, 0, 0]),  # and a system that uses those codes
    ([0, 2, 2], ["0"], [0, 1, 2], [1, 0, 0]),
    ([0, 1, 2], ["0", "1"], [True, False, False], [1, 0, 0]),
    ([0, 1], ["0"], [0, 1], [1, 0]),
    ([1, 2], ["2"], [1, 2], [0, 1]),
    ([1, 2], ["2"], [0, 1], [0, 1]),
    ([0, 1], ["0"], ["hate", "non-hate"], [1, 0]),
    (["racism", "none"], ["racism"], ["none", "racism"], [0, 1]),
    (["offensive", "none"], ["offensive"], ["offensive", "non-hate"], [1, 0]),
    ([1, 0], [], [0.9, 0.3], [0.9, 0.3]),
])  # fmt: skip
def test_predictions_are_read_in_their_own_codes(labels, hate, said, right):
    assert flags(labels, said, hate) == right


@pytest.mark.parametrize(("labels", "positive", "flagged"), [
    (["hate", "offensive", "neither"], None, 0),
    (["hate", "offensive", "neither"], "offensive", 1),
    (["offensive", "offensive", "neither"], None, 1),
    ([1, 0, 0], "hate", 0),
    ([1, 0, 0], "offensive", 1),
])  # fmt: skip
def test_one_prediction_does_not_change_what_the_others_mean(labels, positive, flagged):
    for first in ("offensive", "hate"):
        assert flags(labels, [first, "offensive", "neither"], (), positive)[1:] == [flagged, 0]


def test_offensive_predictions_that_the_labels_leave_open_are_refused():
    with pytest.raises(HatelensError, match=r"Row 2 is predicted offensive.*--positive"):
        flags([0, 1], ["non-toxic", "toxic"])


def test_posts_with_no_group_do_not_count_in_the_equality_differences():
    result = audit(pd.DataFrame({"label": 0, "group": ["a", "b", " "], "prediction": [0, 0, 1]}))
    assert (result.overall["fped"], result.overall["fpr"]) == (0, 1 / 3)
    assert "Posts with no group, which count in the overall rates alone: 1." in result.notes


@pytest.mark.parametrize("suffix", ["frame", "jsonl", "parquet", "csv", "json-in.csv", "numpy.csv"])
def test_a_list_of_groups_is_several_groups(suffix, tmp_path, workspace):
    groups = [["women", "Muslims"], ["women"], [], ["O'Neil, Jr"]]
    table = pd.DataFrame({"text": list("abcd"), "label": 1, "p_hate": 0.9, "group": groups})
    path = tmp_path / f"posts.{suffix}"
    table.to_parquet(tmp_path / "posts.parquet")
    table.to_json(tmp_path / "posts.jsonl", orient="records", lines=True)
    table.to_csv(tmp_path / "posts.csv")
    table.assign(group=list(map(json.dumps, groups))).to_csv(tmp_path / "posts.json-in.csv")
    pd.read_parquet(tmp_path / "posts.parquet").to_csv(tmp_path / "posts.numpy.csv")
    found = audit(table if suffix == "frame" else path).groups
    assert dict(found[["group", "n"]].to_numpy()) == {"Muslims": 1, "O'Neil, Jr": 1, "women": 2}
    posts = table if suffix == "frame" else core.load_dataset(path).posts
    assert list(grouped(posts, "target", workspace)) == ["women|Muslims", "women", "", "O'Neil, Jr"]


def test_a_row_with_no_verdict_does_not_shift_the_pairing_by_order():
    one = pd.DataFrame({"label": 1, "group": "g", "p_hate": [0.9, 0.1] * 10, "variant": "x"})
    other = one.assign(variant="y", p_hate=one["p_hate"].mask(one.index == 0))
    assert "differ on 0 of 19 posts" in audit(pd.concat([one, other])).finding
