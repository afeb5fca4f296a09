"""The wheel, installed outside the checkout. It borrows this environment's libraries."""

import json
import subprocess
import sys
import sysconfig
import venv

import pytest

from core.workspace.files import ROOT


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder],
        cwd=ROOT,
        check=True,
    )
    venv.create(folder / "env")
    next(folder.glob("env/lib/*/site-packages")).joinpath("borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    pip = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / "env/bin/python",
        "install",
        "-q",
        "--no-deps",
        "--no-index",
    ]
    subprocess.run([*pip, *folder.glob("*.whl")], check=True)
    (folder / "core.py").write_text("raise SystemExit('a file of the user’s own')")
    return folder, folder / "env/bin/hatelens"


def test_it_classifies_and_runs_a_study_from_any_folder(installed, posts_file, monkeypatch):
    folder, hatelens = installed
    monkeypatch.delenv("PYTHONPATH", raising=False)
    out = subprocess.check_output(
        [hatelens, "classify", "Refugees are filthy parasites", "Good morning", "--json"],
        cwd=folder,
    )
    assert [json.loads(line)["prediction"] for line in out.splitlines()] == ["hate", "non-hate"]
    (folder / "s.toml").write_text(
        f"datasets = {json.dumps(str(posts_file))}\nseeds = 77\n[models]\nsvm = {{}}"
    )
    assert (
        json.loads(subprocess.check_output([hatelens, "study", "s.toml", "--json"], cwd=folder))[
            "n"
        ]
        > 0
    )


def test_its_dashboard_opens_from_any_folder(installed, page, monkeypatch):
    from playwright.sync_api import expect

    from benchmarks.browser import serving, visit

    folder, hatelens = installed
    monkeypatch.delenv("PYTHONPATH", raising=False)
    with serving(command=(hatelens, "app", "--port"), folder=folder) as server:
        visit(page, server.url)
        expect(page.locator(".verdict.hate")).to_be_visible()
        expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
