"""What the pages say of a job agrees with what it left on disk."""

import subprocess
import sys
import time

import pytest

import core
from core.detectors.store import delete_model
from core.workspace import jobs
from core.workspace.folders import default_workspace

# The real command, which then stays alive, so that Cancel can come at a known moment.
WAITING = """
import pathlib, time, core, core.cli
def wait(*arguments, **options):
    pathlib.Path({flag!r}).touch()
    time.sleep(600)
{where} = wait
core.cli.main()
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HATELENS_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("core.workspace.jobs.JOBS._latest", {})
    yield
    for job in jobs.JOBS._latest.values():
        job.cancel()


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Start a job, and wait until it ends or until it calls the function `held_at`."""

    def run(command, subject, name, options, held_at=None):
        flag, popen = tmp_path / "waiting", subprocess.Popen
        code = WAITING.format(flag=str(flag), where=held_at)
        with monkeypatch.context() as patch:
            if held_at:
                patch.setattr(
                    subprocess,
                    "Popen",
                    lambda line, **more: popen([sys.executable, "-c", code, *line[3:]], **more),
                )
            jobs.JOBS.start(default_workspace(), command, subject, name, options)
        job = jobs.JOBS.latest(default_workspace(), command)
        while job.running and not flag.exists():
            time.sleep(0.05)
        assert job.running == bool(held_at), job.failure()
        return job

    return run


def said(app):
    assert not app.exception
    return " ".join(box.value for box in [*app.success, *app.warning, *app.toast]).replace("\\", "")


def study_file(*datasets):
    names = [str(name) for name in datasets]
    text = f"title = 'Mine'\ndatasets = {names}\nseeds = [0, 1]\n[models]\nsvm = {{}}"
    return "study.toml", text.encode()


def test_a_model_that_was_saved_before_cancel_is_called_saved(start, open_page, posts_file):
    options = {"dataset": posts_file, "hate_label": "hate", "name": "late"}
    start("train", "svm", "late", options, held_at="core.evaluate").cancel()
    assert "late" in [card.name for card in core.list_models()]
    message = said(open_page("train"))
    assert "**late** is saved" in message and "not saved" not in message
    delete_model("late", default_workspace())
    assert "is saved" not in said(open_page("train"))


def test_a_study_that_was_saved_before_cancel_is_called_done(start, open_page, posts_file):
    job = start("study", study_file(posts_file), "Mine", {}, "core.cli.audits.show_table")
    job.cancel()
    app = open_page("study", mode="Build one")
    assert "**Mine** is done" in said(app)
    assert app.selectbox(key="study").value.startswith("study-")

    jobs.JOBS.start(default_workspace(), "study", study_file(posts_file), "Mine", {})
    jobs.JOBS.latest(default_workspace(), "study").cancel()  # the first one's folder is not its own
    assert "**Mine** did not finish. Cancelled." in said(open_page("study", mode="Build one"))


def test_a_study_says_how_many_of_its_models_were_skipped(start, open_page, posts_file):
    job = start("study", study_file(posts_file, "a.csv", "b.csv", "c.csv"), "Mine", {})
    shortfall = "Only 2 of its 8 models could be trained."
    message = said(open_page("study", mode="Build one"))
    assert "is incomplete" in message and "is done" not in message
    browsing = open_page("study")
    assert any(shortfall in box.label for box in [*browsing.expander, *browsing.status])
    assert shortfall in (job.folder / "errors.txt").read_text("utf-8")


def test_a_cancelled_study_is_still_shown_after_many_other_jobs(open_page, monkeypatch):
    workspace = default_workspace()
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda now=time.time(): now + 48 * 3600)  # noqa: B008
        for command in ["study"] + ["train"] * 25:
            jobs.JOBS.start(workspace, command, "absent", command, {})
            jobs.JOBS.latest(workspace, command).cancel()
    assert len(list(workspace.folder("jobs").iterdir())) == 2
    assert "did not finish. Cancelled." in said(open_page("study"))


def test_a_job_that_failed_by_itself_keeps_its_reason_when_cancelled(start):
    job = start("train", "λ−svm", "m", {"dataset": "davidson", "name": "m"})
    job.cancel()
    assert job.failure().startswith("There is no kind of model 'λ−svm'.")


def test_a_killed_job_is_not_explained_by_its_last_warning():
    jobs.JOBS.start(default_workspace(), "train", "svm", "m", {})
    job = jobs.JOBS.latest(default_workspace(), "train")
    job.process.kill()
    job.process.wait()
    (job.folder / "errors.txt").write_text("UserWarning: something harmless\n")
    assert "stopped from outside" in job.failure()
