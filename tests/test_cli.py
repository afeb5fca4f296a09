import json
import subprocess
import sys

import pandas as pd
import pytest

from core.workspace.files import ROOT
from core.workspace.folders import default_workspace


def test_classify_gives_a_record_a_text_with_words_as_typed(cli):
    texts = [
        "Thanks 😀 for the unbelievably kind hairdresser!",
        "Jews are parasites and must be wiped out",
    ]
    records = [
        json.loads(line) for line in cli("classify", *texts, "--explain", "--json").out.splitlines()
    ]
    assert [(r["text"], r["prediction"]) for r in records] == list(
        zip(texts, ["non-hate", "hate"], strict=True)
    )
    words = records[0]["words"]
    assert [w["word"] for w in words] == [
        "Thanks",
        "😀",
        "for",
        "the",
        "unbelievably",
        "kind",
        "hairdresser",
        "!",
    ]
    assert set(words[0]) == {
        "word",
        "start",
        "end",
        "hate",
        "non_hate",
        "contribution",
        "names_group",
    }


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_a_file_keeps_its_rows_order_and_columns(cli, tmp_path, suffix):
    (tmp_path / "in.csv").write_text(
        "id;Comment;prediction\n007;hello there;mine\n008;;kept\n009;NA;too\n"
    )
    out = tmp_path / f"out.{suffix}"
    assert (
        cli(
            "classify", "--input", tmp_path / "in.csv", "--model", "gru", "--explain", "--out", out
        ).status
        == 0
    )
    table = {"csv": lambda p: pd.read_csv(p, dtype={"id": str}), "parquet": pd.read_parquet,
             "jsonl": lambda p: pd.read_json(p, lines=True, dtype=False)}[suffix](out)  # fmt: skip
    assert list(table.columns[:6]) == [
        "id",
        "Comment",
        "prediction_input",
        "text",
        "prediction",
        "p_hate",
    ]
    assert (list(table["id"]), list(table["p_hate"].isna())) == (
        ["007", "008", "009"],
        [False, True, False],
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["classify", " "], "empty"),
        (["classify"], "--input"),
        (["classify", "hi", "--model", "nope"], "no model 'nope'"),
        (["classify", "--input", "absent.csv", "--out", "out.csv"], "no file absent.csv"),
        (["classify", "hi", "--out", "out.pdf"], ".parquet"),
        (["bias", "absent.bin"], "no file"),
        (["bias", "nope"], "no embedding"),
        (["bias", "builtin", "--debias", "nope"], "hard, soft"),
        (["bias", "builtin", "--debias", "soft", "--strength", "-1"], "0 or more"),
        (["debias", "builtin", "--bias", "absent.toml", "--out", "out.bin"], "no file"),
        (["evaluate", "--dataset", "nope"], "no data set"),
        (["models", "delete", "space"], "ships"),
        (["models", "import", ROOT / "LICENSE"], "not a hatelens model"),
    ],
)
def test_a_mendable_error_is_one_line_and_writes_nothing(
    cli, tmp_path, monkeypatch, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    result = cli(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_trained_on_hatecheck(cli, need):
    result = cli(
        "train", "svm", "--dataset", need("hatecheck"), "--name", "cheat", "--protocol", "paper"
    )
    assert (result.status, "no train posts" in result.err) == (2, True)


def test_models_are_exported_imported_and_never_silently_replaced(cli, posts_file, tmp_path):
    train = ["train", "svm", "--dataset", posts_file, "--name"]
    assert cli(*train, "mine").status == 0
    assert "exists" in cli(*train, "MINE").err
    assert "cannot be a model's name" in cli(*train, "../escape").err
    assert "takes no debias" in cli(*train, "other", "--debias", "hard").err
    before = cli("classify", "hello", "--model", "mine", "--json").out
    cli("models", "export", "mine", tmp_path / "mine.safetensors")
    cli("models", "delete", "mine")
    assert not (default_workspace().folder("models") / "mine.safetensors").exists()
    cli("models", "import", tmp_path / "mine.safetensors", "--name", "back")
    assert "back" in cli("models").out
    assert cli("classify", "hello", "--model", "back", "--json").out == before


def test_lexicon_needs_no_labels(cli, tmp_path):
    (tmp_path / "posts.txt").write_text("good morning\ngood night\n")
    cli("lexicon", "--dataset", tmp_path / "posts.txt", "--out", tmp_path / "words.csv")
    table = pd.read_csv(tmp_path / "words.csv")
    assert list(table.columns[:5]) == ["word", "count", "hate", "non_hate", "bias_score"]
    assert dict(zip(table["word"], table["count"], strict=True)) == {
        "good": 2,
        "morning": 1,
        "night": 1,
    }


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["bias", "builtin", "--debias", "soft"],
        ["models"],
        ["classify", "a post", "--explain"],
        ["classify", "a post", "--model", "gru"],
    ],
)
def test_light_commands_do_not_import_torch(arguments, shipped):
    shipped("space"), shipped("gru")  # their first use compiles them
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "core", *arguments],
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    assert done.returncode == 0
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "transformers"}
