import json

import pandas as pd
import pytest

import core
from core.evaluation.verdicts import NO_WORDS, NOT_ENGLISH

HATEFUL = "Muslims and Jews are vermin and should all be thrown out of this country."
GERMAN = "Ich liebe meine Familie"


@pytest.mark.parametrize("explain", [False, True])
def test_a_post_that_cannot_be_read_gets_a_note_and_no_verdict(shipped, explain):
    texts = [GERMAN, HATEFUL, "@kim https://example.org"]
    table = core.classify(shipped("space"), texts, explain=explain)
    assert table["note"].fillna("").tolist() == [NOT_ENGLISH, "", NO_WORDS]
    assert table.loc[[0, 2]].drop(columns=["text", "note"]).isna().all(axis=None)
    assert table.loc[1, ["category", "targets"]].tolist() == ["hate", "Muslims|Jews"]


def test_a_model_without_an_offensive_space_has_no_such_score(shipped):
    table = core.classify(shipped("gru"), "Thanks for the lovely bread")
    assert table["p_offensive"].isna().all()
    assert table.loc[0, ["category", "targets"]].tolist() == ["neither", ""]


def test_a_model_of_another_language_reads_that_language(tmp_path):
    rows = [
        (f"{start} {number} {end}", label)
        for number in range(30)
        for start, end, label in [
            ("Diese Leute müssen seit", "Jahren verschwinden", "hate"),
            ("Meine Nachbarn backen seit", "Jahren leckeres Brot", "neither"),
        ]
    ]
    pd.DataFrame(rows, columns=["text", "label"]).to_csv(tmp_path / "de.csv", index=False)
    detector = core.train("svm", core.load_dataset(tmp_path / "de.csv"), "german")
    assert core.classify(detector, "Diese Leute müssen verschwinden").at[0, "prediction"] == "hate"


def test_evaluate_and_audit_leave_out_and_count_such_posts(cli, tmp_path):
    posts = pd.DataFrame({"text": [HATEFUL, GERMAN, "Nice day"], "label": [1, 0, 0], "group": "a"})
    posts.to_csv(path := tmp_path / "posts.csv", index=False)
    summary = json.loads(cli("evaluate", "--dataset", path, "--split", "all", "--json").out)
    assert (summary["n"], summary["no_verdict"]) == (2, 1)
    notes = json.loads(cli("audit", "--dataset", path, "--json").out)["notes"]
    assert f"Posts with no verdict, left out: 1. {NOT_ENGLISH}" in notes


def test_targets_are_a_list_in_json_and_joined_in_a_table(cli, tmp_path):
    texts = [HATEFUL, "Nice day", GERMAN]
    (path := tmp_path / "posts.txt").write_text("\n".join(texts), "utf-8")
    for given in (texts, ["--input", path]):
        records = map(json.loads, cli("classify", *given, "--json").out.splitlines())
        assert [record["targets"] for record in records] == [["Muslims", "Jews"], [], None]
        assert NOT_ENGLISH in cli("classify", *given, "--explain").out
    done = cli("classify", "--input", path, "--out", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").at[0, "targets"] == "Muslims|Jews"
    assert f"no verdict: 1. {NOT_ENGLISH}" in done.err


def test_another_threshold_moves_the_category_and_the_targets(shipped):
    table = core.classify(shipped("space"), ["My Muslim neighbour bakes lovely bread", GERMAN])
    moved = core.classify(shipped("space"), table["text"], threshold=0)
    columns = ["prediction", "category", "targets"]
    assert table.loc[0, columns].tolist() == ["non-hate", "neither", ""]
    assert moved.loc[0, columns].tolist() == ["hate", "hate", "Muslims"]
    assert moved.loc[1, columns].isna().all()
