"""Kills, a full disk, damage, and files from earlier versions."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import core
from benchmarks.scale import scoring_costs, vocabulary_costs, write_posts, write_vectors
from core.bias.methods import METHODS
from core.bias.wordlists import load_word_list
from core.datasets.dataset import Corpus
from core.detectors.store import import_model, read_model, save_model
from core.evaluation.results import cached_lexicon
from core.study.report import html_report
from core.text.words import CHUNK
from core.workspace.files import ROOT
from core.workspace.folders import Workspace, default_workspace

STORED = Path(__file__).parent / "stored"
# Runs a statement, and is killed with its file written but not yet in place; or its disk fills.
SABOTAGE = """
import os, resource, signal, sys
import core, core.workspace.files
from core.detectors.store import read_model, save_model
from core.workspace.download import Remote, download
from core.workspace.folders import default_workspace
if sys.argv[1] == "kill":
    core.workspace.files._flush = lambda path: os.kill(os.getpid(), signal.SIGKILL)
if sys.argv[1] == "full":
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
try:
    exec(sys.argv[2])
except core.HatelensError:
    sys.exit(2)
"""


def python(*arguments):
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)], cwd=ROOT, stdout=subprocess.DEVNULL
    )


@pytest.mark.parametrize(("mishap", "status"), [("kill", -signal.SIGKILL), ("full", 2)])
def test_a_mishap_while_writing_loses_nothing_and_the_next_run_succeeds(
    mishap, status, tmp_path, server
):
    card, weights = read_model("gru", default_workspace())
    save_model(card.model_copy(update={"name": mishap}), weights, default_workspace())
    (server.folder / "big").write_bytes(content := os.urandom(100_000))
    vectors = write_vectors(tmp_path / f"{mishap}.bin", 500, 20)
    statements = [
        "card, weights = read_model('ssm', default_workspace()); "
        f"save_model(card.model_copy(update={{'name': '{mishap}'}}), weights, "
        "default_workspace(), True)",
        f"core.load_embedding({str(vectors)!r})",
        f"download(Remote('big', '{server.url}/big'), "
        f"default_workspace().folder('{mishap}'), default_workspace())",
    ]
    assert [python("-c", SABOTAGE, mishap, line).wait() for line in statements] == [status] * 3
    assert read_model(mishap, default_workspace())[0].recipe.kind == "gru"
    assert not default_workspace().folder(mishap).joinpath("big").exists()
    assert python("-c", SABOTAGE, "none", "\n".join(statements)).wait() == 0
    assert read_model(mishap, default_workspace())[0].recipe.kind == "ssm"
    assert len(core.load_embedding(vectors)) == 500
    assert default_workspace().folder(mishap).joinpath("big").read_bytes() == content


def test_two_processes_share_a_home(tmp_path, posts_file):
    vectors = write_vectors(tmp_path / "both.bin", 30_000, 20)
    pair = [python("-m", "core", "bias", vectors) for _ in range(2)]
    assert [process.wait() for process in pair] == [0, 0]
    pair = [
        python("-m", "core", "train", "svm", "--dataset", posts_file, "--name", "contested")
        for _ in range(2)
    ]
    assert sorted(process.wait() for process in pair) == [0, 2]
    assert core.load_detector("contested").predict(["good morning"])[0] < 0.5


def test_a_killed_classify_keeps_its_rows_and_the_old_output_and_goes_on(
    tmp_path, cli, monkeypatch
):
    source, out, partial = (
        write_posts(tmp_path / "in.csv", 3 * CHUNK),
        tmp_path / "out.csv",
        tmp_path / "out.partial.csv",
    )
    out.write_text("earlier")
    line = ["classify", "--model", "gru", "--input", source, "--out", out]
    with python("-m", "core", *line) as process:
        while not partial.exists() or partial.read_bytes().count(b"\n") <= CHUNK:
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    done = pd.read_csv(partial)
    assert out.read_text() == "earlier"
    assert CHUNK <= len(done) < 3 * CHUNK

    from core.evaluation import streaming

    scored, judge = [], streaming.verdict_records
    monkeypatch.setattr(
        streaming, "verdict_records", lambda *task: scored.extend(task[1]) or judge(*task)
    )
    assert cli(*line).status == 0
    whole = pd.read_csv(out)
    assert list(whole["id"]) == list(range(3 * CHUNK))
    assert whole.head(len(done)).equals(done)
    assert len(scored) <= 3 * CHUNK - len(done)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv"]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet", ".xlsx"])
def test_pieces_join_up_though_a_column_first_shows_late(tmp_path, cli, suffix):
    from core.tables.reading import read_table

    rows = [{"text": ""}] * CHUNK + [{"text": "=1+1", "late": "@x"}]
    (tmp_path / "in.jsonl").write_text(
        "\n".join(json.dumps(row | {"id": i}) for i, row in enumerate(rows))
    )
    result = cli(
        "classify",
        "--model",
        "gru",
        "--explain",
        "--input",
        tmp_path / "in.jsonl",
        "--out",
        out := tmp_path / f"out{suffix}",
    )
    assert f"no verdict: {CHUNK:,}" in result.err
    last = read_table(out).iloc[-1]
    assert [last["text"], last["late"], int(last["id"]), last["prediction"]] == [
        "=1+1",
        "@x",
        CHUNK,
        "non-hate",
    ]


def test_whatever_is_damaged_in_the_cache_is_made_again(posts_file, tmp_path):
    workspace, dataset = Workspace(tmp_path, tmp_path), core.load_dataset(posts_file)

    def stop(stage, done, total, **figures):
        if done > 1.2:
            raise KeyboardInterrupt

    def work():
        options = {"units": 4, "epochs": 2, "overwrite": True, "workspace": workspace}
        core.train("gru", dataset, "mended", **options)
        with pytest.raises(KeyboardInterrupt):
            core.train("gru", dataset, "stopped", progress=stop, **options)
        return cached_lexicon("mended", Corpus("two", ["good day", "bad day"], ""), workspace)

    before, files = work(), list(workspace.folder("cache").glob("*/*"))
    assert {"checkpoints", "checksums", "graphs", "lexicons"} <= {f.parent.name for f in files}
    for file in files:
        file.write_bytes(b"PK\x03\x04 damaged")
    pd.testing.assert_frame_equal(work(), before)


def test_memory_does_not_follow_the_input():
    small, large = scoring_costs(CHUNK, "gru"), scoring_costs(6 * CHUNK, "gru")
    assert large["Rows"] == 6 * CHUNK
    assert large["Private MB"] < 1.2 * small["Private MB"]
    costs = vocabulary_costs(250_000)  # whose matrix alone is 300 MB
    assert max(costs["Converting, MB"], costs["Exporting, MB"]) < 300


@pytest.mark.parametrize("path", sorted(STORED.glob("*.safetensors")), ids=lambda path: path.stem)
def test_a_stored_model_gives_the_scores_that_it_gave(path):
    expected = json.loads((STORED / "scores.json").read_text())[path.stem]
    detector = core.load_detector(import_model(path, default_workspace(), path.stem))
    assert list(detector.predict(list(expected))) == pytest.approx(
        list(expected.values()), abs=0.02
    )


def test_a_stored_study_opens_whole():
    study = core.open_study(STORED / "study-2")
    assert {"results", "table-1", "table-3", "table-8"} <= set(study.tables)
    for name, table in study.tables.items():
        assert table.shape == pd.read_csv(STORED / "study-2" / f"{name}.csv").shape
    assert "Table 8. F1 by class" in html_report(study)


def test_a_stored_embedding_and_word_list_give_the_figures_that_they_gave(tmp_path):
    workspace = Workspace(shutil.copytree(STORED / "home-1", tmp_path / "home"), tmp_path)
    expected = json.loads((STORED / "home-1" / "expected.json").read_text())
    embedding = core.load_embedding(expected["embedding"], workspace=workspace)
    assert embedding.lookup(expected["words"], raw=True)[1].tolist() == expected["rows"]
    words = load_word_list("pets", workspace)
    assert words.model_dump() == expected["list"]
    assert core.measure_bias(embedding, words).at["mac", "value"] == pytest.approx(expected["mac"])


@pytest.mark.parametrize("path", sorted(STORED.glob("examples-*/*.txt")), ids=lambda p: p.stem)
def test_the_examples_of_a_released_manual_run_unchanged(path, monkeypatch):
    monkeypatch.setitem(METHODS, "half", None)  # which one of them adds
    exec(path.read_text("utf-8"), names := {})
    assert core.measure_bias(names["fair"]).at["mac", "value"] > 0.5


def test_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "study.json").write_text('{"format": 99}')
    with pytest.raises(core.HatelensError, match="newer hatelens"):
        core.open_study(tmp_path)
