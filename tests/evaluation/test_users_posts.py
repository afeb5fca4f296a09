import json

import pandas as pd
import pytest

import core


@pytest.fixture(scope="module")
def own(posts_file):
    """A quick model, trained on the user's table."""
    return core.train("svm", core.load_dataset(posts_file), "own-posts")


def test_scores_stay_with_their_posts_in_a_sorted_frame(own, posts_file):
    posts = pd.read_csv(posts_file).head(30).sort_values("text")
    for given in (posts, posts["text"], pd.concat([posts, posts])):
        assert core.classify(own, given).index.equals(given.index)
    posts["score"] = core.classify(own, posts)["p_hate"]
    assert list(posts["score"]) == pytest.approx(list(own.predict(list(posts["text"]))))


def test_evaluate_scores_every_post_that_a_model_has_not_learned(own, posts_file, tmp_path, cli):
    texts = [f"a new post, number {i}" for i in range(130)]
    pd.DataFrame({"text": texts, "label": [0, 1] * 65}).to_csv(new := tmp_path / "new.csv")
    dataset = core.load_dataset(new)
    assert core.evaluate(own, dataset).summary["n"] == len(core.predict(own, dataset)) == 130
    core.train("svm", dataset, "new-posts")
    models = ["--model", "own-posts", "--model", "new-posts"]
    lines = cli("evaluate", *models, "--dataset", new, "--dataset", posts_file, "--json").out
    assert [(r["model"], r["dataset"], r["n"]) for r in map(json.loads, lines.splitlines())] == [
        ("own-posts", "new.csv", 20),  # several models are scored on the same posts
        ("new-posts", "new.csv", 20),
        ("own-posts", "posts.csv", len(core.load_dataset(posts_file).split("test"))),
        ("new-posts", "posts.csv", len(core.load_dataset(posts_file).split("test"))),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "classify hi --model gru --model=ssm",
        "bias builtin --debias hard --debias soft",
        "audit --predictions a.csv --by target --group-column dialect",
        "models import a --name b --name c",
    ],
)
def test_a_repeated_option_is_never_silently_dropped(cli, line):
    result = cli(*line.split())
    assert (result.status, "given 2 times" in result.err) == (2, True)


def test_a_tilde_in_an_output_is_the_home_folder(own, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    assert cli("classify", "hi", "--model", "own-posts", "--out=~/new/a.csv").status == 0
    assert [p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*.csv")] == [
        "home/new/a.csv"
    ]


def test_a_study_says_what_its_labels_were_and_spares_one_that_finished_meanwhile(tmp_path):
    texts = [f"{word} post {i}" for i in range(30) for word in ("vile", "poor", "kind")]
    pd.DataFrame({"text": texts, "label": [0.9, 0.6, 0] * 30}).to_csv(tmp_path / "a.csv")
    (config := tmp_path / "a.toml").write_text(
        'datasets = ["a.csv"]\nlabel_threshold = 0.7\n[models]\nsvm = {}'
    )
    study = core.run_study(config, tmp_path / "first", workers=1)
    assert "shares of 0.7 or more (30)" in study.notes[0]
    other = tmp_path / "second" / "study.json"

    def finish_another(stage, done, total, **figures):
        if stage == "Testing":
            other.parent.mkdir(exist_ok=True)
            other.write_text('{"format": 2, "config": {}}')

    with pytest.raises(core.HatelensError, match="holds another study"):
        core.run_study(config, other.parent, finish_another, workers=1)
    assert list(other.parent.iterdir()) == [other]
