import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from core.home import ROOT

expect.set_options(timeout=90_000)


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """The dashboard as a new user has it: started by `app`, with no data sets."""

    @contextmanager
    def start(*options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        settings = os.environ | {"HATELENS_DATA": str(tmp_path_factory.mktemp("no-data"))}
        command = [sys.executable, "-m", "core", "app", "--port", str(port), *options]
        with subprocess.Popen(command, cwd=ROOT, env=settings, stdout=subprocess.DEVNULL) as server:
            try:
                for _ in range(600):
                    with socket.socket() as probe:
                        if probe.connect_ex(("127.0.0.1", port)) == 0:
                            break
                    time.sleep(0.1)
                yield f"http://127.0.0.1:{port}"
            finally:
                server.kill()

    return start


@pytest.fixture(scope="session")
def url(serve):
    with serve() as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 1400})
    context.set_default_timeout(90_000)
    page = context.new_page()
    yield page
    expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1000)
    context.close()
