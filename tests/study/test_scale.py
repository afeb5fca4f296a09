"""Real processes, killed for real."""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest

import core
from core.workspace.files import ROOT
from core.workspace.workers import run_all

CELLS = 6


@pytest.fixture(scope="module")
def config(grouped_file):
    path = grouped_file.with_name("study.toml")
    path.write_text(
        f'datasets = "{grouped_file.name}"\nbiases = "race"\nmethods = "hard"\nseeds = [0, 1, 2]\n'
        "[models]\ngru = { units = 8, epochs = 6 }\n"
    )
    return path


def start(home, *arguments):
    line = [sys.executable, "-m", *map(str, arguments)]
    return subprocess.Popen(
        line, cwd=ROOT, env=os.environ | {"HATELENS_HOME": str(home)}, stdout=subprocess.DEVNULL
    )


def finished(home):
    return {path: path.stat().st_ino for path in home.glob("cache/cells/[!.]*")}


def wait_for_a_cell(home, process):
    while not finished(home):
        assert process.poll() is None
        time.sleep(0.01)


@pytest.fixture(scope="module")
def resumed(config, tmp_path_factory):
    home = tmp_path_factory.mktemp("local")
    line = ("core", "study", config, "--workers", 1, "--out", home / "out")
    with start(home, *line) as first:
        wait_for_a_cell(home, first)
        first.kill()
    before = finished(home)
    assert start(home, *line).wait() == 0
    return before, finished(home), core.open_study(home / "out")


def test_a_killed_study_resumes_without_redoing_a_cell(resumed):
    before, after, study = resumed
    assert 0 < len(before) < len(after) == len(study.table) == CELLS
    assert before.items() <= after.items()


def test_a_cluster_that_loses_a_worker_gives_the_local_tables(
    resumed, config, posts_file, tmp_path, cli
):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, dask = f"tcp://127.0.0.1:{port}", str(Path(sys.executable).with_name("dask"))
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    lines = [
        ["scheduler", "--port", str(port)],
        *[["worker", address, "--no-nanny", "--nthreads", "2"]] * 2,
    ]
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with ExitStack() as stack:
        for line in lines:
            process = subprocess.Popen(
                [dask, *line, *local], cwd=tmp_path, env=settings, stderr=subprocess.DEVNULL
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
        from distributed import Client

        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        with start(
            tmp_path, "core", "study", config, "--scheduler", address, "--out", tmp_path / "out"
        ) as study:
            wait_for_a_cell(tmp_path, study)
            process.kill()
            assert len(finished(tmp_path)) < CELLS
        assert study.returncode == 0
        line = ["classify", "--model", "gru", "--input", posts_file, "--json"]
        assert cli(*line, "--scheduler", address).out == cli(*line).out != ""
    theirs, ours = core.open_study(tmp_path / "out").tables, resumed[2].tables
    assert list(theirs) == list(ours)
    for name, table in ours.items():
        pd.testing.assert_frame_equal(theirs[name], table)


def test_a_task_that_fails_or_dies_spoils_no_other():
    tasks = [("1 + 1",), ("1 / 0",), ("__import__('os')._exit(1)",), ("2 + 2",)]
    results = dict(run_all(eval, tasks, workers=2))
    assert [results[0], results[3]] == [2, 4]
    assert isinstance(results[1], ZeroDivisionError)
    assert isinstance(results[2], Exception)
