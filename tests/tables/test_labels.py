import json

import pandas as pd
import pytest

import core
from core.errors import HatelensError
from core.tables.labels import grade


def graded(values, *options, name="label"):
    return list(grade(pd.Series(values, name=name), *options).fillna("out"))


def test_labels_are_read_in_any_spelling():
    labels = ["HATE", " Non-Hate", "not hate", "1.0", "FALSE", "Offensive", "hate.", "ｈａｔｅ"]
    assert graded(labels) == [
        "hate", "neither", "neither", "hate", "neither", "offensive", "hate", "hate"
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "values"), [("label", [0, 1, 2]), ("class", [0, 1]), ("label", [-1, 1])]
)
def test_codes_are_never_guessed(name, values):
    with pytest.raises(HatelensError, match="--hate-label"):
        graded(values, name=name)
    assert graded(values, [str(values[0])], name=name)[:2] == ["hate", "neither"]


@pytest.mark.parametrize(
    "shares",
    [
        [1.0, 0.9, 0.5, 0.0, None],
        ["1.0", "0.9", "0.5", "0.0", ""],
        ["1", "0,9", "5e-01", "0", "n/a"],
        ["100%", "90%", "50 %", "0%", "unsure"],
    ],
)
def test_shares_are_hate_from_the_threshold_up(shares):
    assert graded(shares) == ["hate", "hate", "hate", "neither", "out"]
    assert graded(shares, (), 0.9) == ["hate", "hate", "neither", "neither", "out"]


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        ([1.0, 0.9, 0.0], (["1.0"],), "are shares"),
        (["1", "0.9", "o.4"], (), "Post 3 is labelled 'o.4'"),
        ([0.5, 2.5], (), "Post 2 is labelled '2.5'"),
        (["hate", "normal"], ((), 0.5), "Post 1 is labelled 'hate'"),
        ([0.5, 0.1], ((), 50), "up to 1"),
        ([1, 0], (["1"], 0.5), "not both"),
        (["", "unsure"], (), "No post has a label"),
    ],
)
def test_labels_that_cannot_be_meant_are_refused(values, options, cause):
    with pytest.raises(HatelensError, match=cause):
        graded(values, *options)


def test_naming_one_label_makes_neither_its_synonym_nor_an_unsure_one_non_hate():
    labels = ["hate", "hateful", "yes", "unsure", "", "spam"]
    assert graded(labels, ["hate"]) == ["hate", "hate", "hate", "out", "out", "neither"]
    assert graded(labels, ["hate", "unsure"])[3] == "hate"


def test_what_was_counted_as_what_is_said_by_every_reader(tmp_path, cli):
    labels = ["hate", "hate", "hateful", "spam", "unsure", "", "hate"]
    texts = [f"post {i}" for i in range(6)] + [""]
    table = pd.DataFrame({"text": texts, "label": labels, "group": "g", "p_hate": 0.9})
    table.to_csv(path := tmp_path / "a.csv", index=False)
    dataset = core.load_dataset(path, hate_labels=["hate"])
    assert list(dataset.posts["label"]) == [1, 1, 1, 0]
    assert dataset.notes == (
        "Counted as hate: hate (2), hateful (1). Counted as non-hate: spam (1).",
        "Rows with no clear label, left out: unsure (1), blank (1).",
        "Rows with no text, left out: 1.",
    )
    audit = json.loads(cli("audit", "--predictions", path, "--hate-label", "hate", "--json").out)
    assert audit["groups"][0]["n"] == 5
    assert dataset.notes[1] in audit["notes"]


def test_a_share_threshold_reaches_the_audit(tmp_path, cli):
    (path := tmp_path / "a.csv").write_text("label,group,prediction\n1.0,g,1\n0.6,g,0\n0,g,0\n")
    for options, missed in {(): 0.5, ("--label-threshold", "0.7"): 0}.items():
        audit = json.loads(cli("audit", "--predictions", path, *options, "--json").out)
        assert audit["groups"][0]["fnr"] == missed
    assert core.audit(path, label_threshold=0.7).overall["fnr"] == 0


def test_an_accent_is_the_same_however_it_is_stored():
    names = ["Québécois", "Que\u0301be\u0301cois"]
    table = pd.DataFrame({"label": ["haineux é", "haineux e\u0301"], "group": names, "p_hate": 1})
    groups = core.audit(table, hate_labels=["haineux é"]).groups
    assert groups[["group", "n", "fnr"]].to_numpy().tolist() == [["Québécois", 2, 0]]
