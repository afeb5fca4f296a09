import subprocess
import sys
import time
from dataclasses import replace

import pytest

import core
from core import HatelensError
from core.bias.wordlists import load_word_list, save_word_list
from core.workspace.download import Remote, download
from core.workspace.files import ROOT
from core.workspace.folders import Workspace
from core.workspace.jobs import JobRegistry


@pytest.fixture
def visitor(workspace, tmp_path):
    return replace(workspace, data=tmp_path, visitor=tmp_path.name)


def test_a_visitor_gets_no_path_model_or_download(visitor, posts_file, tmp_path, server):
    (link := visitor.folder() / "link.csv").symlink_to(posts_file)
    for path in (posts_file, link, visitor.folder() / ".." / "other" / "theirs.csv"):
        for load in (core.load_dataset, core.load_embedding, core.audit, core.run_study):
            with pytest.raises(HatelensError, match="cannot name"):
                load(path, workspace=visitor)
    with pytest.raises(HatelensError, match="owner can load"):
        core.load_detector(f"hf:{tmp_path}", workspace=visitor)
    with pytest.raises(HatelensError, match="owner can download"):
        download(Remote("file", f"{server.url}/file"), tmp_path, visitor)


def test_a_visitors_quota_holds_outside_the_pages_and_spares_the_owner(visitor):
    words, most = load_word_list("age"), visitor.quotas.saved
    for number in range(most):
        save_word_list(words, f"list-{number}", visitor)
    with pytest.raises(HatelensError, match=f"may keep {most} wordlists"):
        save_word_list(words, "one-more", visitor)
    assert save_word_list(words, "list-0", visitor, overwrite=True) == "list-0"
    owner = Workspace(visitor.data / "home", visitor.data)
    assert [save_word_list(words, f"list-{number}", owner) for number in range(most + 1)]


def test_in_a_server_a_call_with_no_workspace_fails_and_is_not_the_owners():
    code = "import core, core.workspace.folders as f; f.start_serving(); core.list_models()"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert "must be given its visitor's workspace" in done.stderr


def test_a_job_works_in_the_workspace_that_started_it(visitor, workspace, posts_file):
    jobs, upload = JobRegistry(), ("posts.csv", posts_file.read_bytes())
    jobs.start(visitor, "train", "svm", "theirs", {"dataset": upload, "name": "theirs"})
    with pytest.raises(HatelensError, match="still running"):
        jobs.start(visitor, "train", "svm", "second", {})
    assert jobs.latest(workspace, "train") is None
    assert jobs.latest(visitor, "train").process.wait() == 0
    assert [
        "theirs" in [card.name for card in core.list_models(who)] for who in (visitor, workspace)
    ] == [True, False]
    jobs.start(visitor, "train", "svm", "sly", {"dataset": posts_file, "name": "sly"})
    jobs.latest(visitor, "train").process.wait()
    assert "cannot name" in jobs.latest(visitor, "train").failure()


def test_a_job_that_a_page_still_shows_keeps_its_folder(visitor, monkeypatch):
    jobs, folders = JobRegistry(), []
    monkeypatch.setattr(time, "time", lambda now=time.time(): now + 48 * 3600)  # noqa: B008
    for command in ("study", "train", "train"):
        jobs.start(visitor, command, "absent", command, {})
        jobs.latest(visitor, command).cancel()
        folders.append(jobs.latest(visitor, command).folder)
    assert [folder.exists() for folder in folders] == [True, False, True]
