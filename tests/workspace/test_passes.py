import time
from dataclasses import replace

import pytest

import core
from core import HatelensError
from core.embeddings.catalogue import converted
from core.workspace import passes
from core.workspace.folders import Workspace


@pytest.fixture
def owner(tmp_path):
    return Workspace(tmp_path / "home", tmp_path / "data")


@pytest.fixture(autouse=True)
def known_codes(monkeypatch):
    monkeypatch.setattr(passes, "codes", lambda: {"owner": "aaaa-bbbb", "visitor": "cccc"})


def test_a_code_earns_its_own_role_and_nothing_else_does(
    owner,
):
    assert passes.workspace_for(owner, passes.admit(owner, " AAAA bbbb")) == owner
    assert not passes.workspace_for(owner, passes.admit(owner, "cccc")).is_owner
    assert (
        passes.workspace_for(owner, passes.new_token())
        is passes.workspace_for(owner, "")
        is passes.workspace_for(owner, "../..")
        is None
    )
    for wrong in ("", "aaaa", "cccc\ud800"):
        with pytest.raises(HatelensError, match="not the code"):
            passes.admit(owner, wrong)


def test_a_token_that_another_knows_never_becomes_the_owners(
    owner,
):
    planted = passes.admit(owner, "cccc")
    assert passes.admit(owner, "aaaa-bbbb", planted) != planted
    assert passes.admit(owner, "cccc", unknown := passes.new_token()) != unknown


def test_new_codes_end_a_pass_but_not_the_visitors_work(owner, monkeypatch):
    token = passes.admit(owner, "cccc")
    monkeypatch.setattr(passes, "codes", lambda: {"owner": "dddd", "visitor": "eeee"})
    assert passes.workspace_for(owner, token) is None
    assert passes.admit(owner, "eeee", token) == token


def test_work_is_private_and_is_deleted_when_the_pass_runs_out(owner, monkeypatch):
    token, names = passes.admit(owner, "cccc"), []
    visitor = passes.workspace_for(owner, token)
    for number, workspace in enumerate([owner, visitor]):
        (file := workspace.folder() / "mine.txt").write_text(f"word 1 {number}")
        names.append(core.load_embedding(file, workspace=workspace).name)
    assert [converted(owner)[1:], converted(visitor)[1:]] == [names[:1], names[1:]]
    assert passes.sweep(owner) == 1
    assert file.exists()
    monkeypatch.setattr(time, "time", lambda now=time.time(): now + passes.HOURS * 3600 + 1)  # noqa: B008
    assert passes.workspace_for(owner, token) is None
    assert passes.sweep(owner) == 0
    assert not file.parent.exists()


def test_a_folder_that_a_late_job_makes_again_is_swept_too(owner):
    late = replace(owner, visitor="gone").folder("models") / "late.safetensors"
    late.touch()
    passes.sweep(owner)
    assert list(owner.folder("visitors").iterdir()) == []


def test_wrong_codes_from_one_address_are_limited(owner):
    for number in range(passes.WRONG_CODES):
        with pytest.raises(HatelensError, match="not the code"):
            passes.admit(owner, "a guess", address=f"2001:db8::{number}")
    with pytest.raises(HatelensError, match="Too many"):
        passes.admit(owner, "cccc", address="2001:db8::ff")
    assert passes.admit(owner, "cccc", address="192.0.2.1")
