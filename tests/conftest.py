import functools
import http.server
import os
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import core
from core.cli import main
from core.datasets.contrasts import draw_contrasts
from core.datasets.dataset import is_on_disk
from core.workspace.files import ROOT
from core.workspace.folders import default_workspace

settings.register_profile(
    "quick", derandomize=True, max_examples=30, deadline=None, database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)  # fmt: skip
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    home, run = tmp_path_factory.mktemp("home"), tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:  # the workers compile each model once between them
        (home / "cache").mkdir()
        for name, link in {"graphs": home / "cache" / "graphs", "locks": home / "locks"}.items():
            (run.parent / name).mkdir(exist_ok=True)
            link.symlink_to(run.parent / name)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HATELENS_DATA", str(default_workspace().data))
        patch.setenv("HATELENS_HOME", str(home))
        yield


@pytest.fixture(scope="session")
def workspace(private_home):
    return default_workspace()


@pytest.fixture(scope="session")
def need():
    def check(name):
        if not is_on_disk(name, default_workspace()):
            pytest.skip(f"{name} is not in HATELENS_DATA; `hatelens fetch {name}` gets it")
        return name

    return check


@pytest.fixture(scope="session")
def google_news():
    path = Path(os.environ.get("HATELENS_TEST_VECTORS", "")) / "google-news-13k.bin"
    if not path.exists():
        pytest.skip("HATELENS_TEST_VECTORS has no google-news-13k.bin")
    return path


@pytest.fixture(scope="session")
def shipped():
    return functools.cache(core.load_detector)


@pytest.fixture(scope="session")
def posts_file(tmp_path_factory):
    """A small labelled table, as a user would bring one."""
    posts = draw_contrasts(each=1, seed=7).query("grade != 'offensive'").sample(400, random_state=0)
    path = tmp_path_factory.mktemp("tables") / "posts.csv"
    posts.rename(columns={"grade": "label"})[["text", "label"]].to_csv(path, index=False)
    return path


@pytest.fixture
def brisk(monkeypatch):
    """Cuts short the two slow steps around fine-tuning, for a test that is about neither."""
    monkeypatch.setattr("core.training.rehearsal.REHEARSED", 100)
    monkeypatch.setattr("core.training.effects.EPOCHS", 1)
    monkeypatch.setattr("core.training.effects.CHARACTERS", 20)


@pytest.fixture
def make_embedding(tmp_path):
    def make(words, matrix):
        lines = [
            f"{w} {' '.join(map(repr, row))}\n"
            for w, row in zip(words, np.asarray(matrix).tolist(), strict=True)
        ]
        (tmp_path / "vectors.txt").write_text("".join(lines), "utf-8")
        return core.load_embedding(tmp_path / "vectors.txt")

    return make


@pytest.fixture
def cli(monkeypatch, capfd):
    def run(*arguments):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["hatelens", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        sys.stdout.flush()
        out, err = capfd.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run


@pytest.fixture
def open_page():
    """A page of the dashboard, run in this process with no browser."""
    from streamlit.testing.v1 import AppTest

    def run(name, **query):
        app = AppTest.from_file(ROOT / "app.py", default_timeout=200)
        app.switch_page(f"pages/{name}.py").query_params.update(query)
        assert not app.run().exception
        return app

    return run


@pytest.fixture
def server(tmp_path):
    """A publisher on loopback. A path that ends in `?cut` breaks off half-way."""
    folder = tmp_path / "served"
    folder.mkdir()

    class Handler(http.server.SimpleHTTPRequestHandler):
        def copyfile(self, source, output):
            content = source.read()
            output.write(content[: len(content) // 2] if self.path.endswith("?cut") else content)

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=folder)
    ) as httpd:
        threading.Thread(target=httpd.serve_forever, args=[0.02], daemon=True).start()
        yield SimpleNamespace(folder=folder, url=f"http://127.0.0.1:{httpd.server_port}")
        httpd.shutdown()


@pytest.fixture(scope="session")
def grouped_file(tmp_path_factory):
    """A labelled table with targets and authors, large enough for a study to test something."""
    posts = draw_contrasts(each=1, seed=8).query("grade != 'offensive'")
    posts = posts.groupby("grade").sample(700, random_state=0)
    random = np.random.default_rng(0)
    posts = posts.rename(columns={"grade": "label"})[["text", "label"]].assign(
        group=random.choice(["Black", "White", "<b>Asian</b>"], len(posts)),
        author_gender=random.choice(["female", "male"], len(posts)),
    )
    path = tmp_path_factory.mktemp("tables") / "grouped.csv"
    posts.to_csv(path, index=False)
    return path
