import time

import pytest

import core
from core import HatelensError, access, home
from core.download import Remote, download


@pytest.fixture(autouse=True)
def known_codes(monkeypatch):
    monkeypatch.setattr(access, "codes", lambda: {"owner": "aaaa-bbbb", "visitor": "cccc"})


def test_a_code_earns_its_own_role_and_nothing_else_does():
    assert access.check(access.admit(" AAAA bbbb")).role == "owner"
    assert access.check(access.admit("cccc")).role == "visitor"
    assert access.check(access.new_token()) is access.check("") is access.check("../..") is None
    for wrong in ("", "aaaa", "cccc\ud800"):
        with pytest.raises(HatelensError, match="not the code"):
            access.admit(wrong)


def test_a_token_that_another_knows_never_becomes_the_owners():
    planted = access.admit("cccc")
    assert access.admit("aaaa-bbbb", planted) != planted
    assert access.admit("cccc", unknown := access.new_token()) != unknown


def test_new_codes_end_a_pass_but_not_the_visitors_work(monkeypatch):
    token = access.admit("cccc")
    monkeypatch.setattr(access, "codes", lambda: {"owner": "dddd", "visitor": "eeee"})
    assert access.check(token) is None
    assert access.admit("eeee", token) == token


def test_work_is_private_and_is_deleted_when_the_pass_runs_out(monkeypatch, make_embedding):
    from core.embeddings.catalogue import converted

    owners, token = make_embedding(["owners"], [[1, 2]]).name, access.admit("cccc")
    with monkeypatch.context() as patch:
        patch.setenv("HATELENS_VISITOR", access.check(token).name)
        (folder := home.own()).joinpath("mine.txt").write_text("visitors 1 2")
        visitors = core.load_embedding(folder / "mine.txt").name
        assert converted() == ["builtin", visitors]
    assert owners in converted() and visitors not in converted()
    monkeypatch.setattr(time, "time", lambda now=time.time(): now + access.HOURS * 3600 + 1)  # noqa: B008
    assert access.check(token) is None
    access.sweep()
    assert not folder.exists()


def test_a_visitor_gets_no_path_model_or_download_whatever_a_page_sends(
    monkeypatch, posts_file, tmp_path, server
):
    monkeypatch.setenv("HATELENS_VISITOR", "someone")
    monkeypatch.setenv("HATELENS_DATA", str(tmp_path))
    (home.own() / "link.csv").symlink_to(posts_file)
    for path in (posts_file, home.own() / "link.csv", home.own() / ".." / "other" / "theirs.csv"):
        with pytest.raises(HatelensError, match="cannot name"):
            core.load_dataset(path)
    with pytest.raises(HatelensError, match="owner can load"):
        core.load_detector(f"hf:{tmp_path}")
    with pytest.raises(HatelensError, match="owner can download"):
        download(Remote("file", f"{server.url}/file"), tmp_path)
