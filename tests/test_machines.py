"""What differs on other machines: browsers, encodings, networks, GPUs and versions of Python."""

import os
import socket
import subprocess
import sys
import time
import tomllib
from contextlib import contextmanager

import pytest
import requests
import torch
from packaging.specifiers import SpecifierSet

from core.detectors.loading import restore
from core.detectors.store import read_model
from core.workspace.files import ROOT

# Python runs this at start-up. Nothing leaves the machine, and each attempt is noted.
MOCKS = """
import pathlib, socket, sys, webbrowser

def note(line):
    with pathlib.Path(__file__).with_name("noted").open("a") as file:
        print(line, file=file)

def browse(url):
    socket.create_connection(("127.0.0.1", int(url.rsplit(":", 1)[1]))).close()
    note(f"opened {url}")

def refuse(event, arguments):
    if event == "socket.connect" and arguments[0].type == socket.SOCK_DGRAM:
        raise OSError  # which sends nothing, and only asks the system for its own address
    if event == "socket.connect" and arguments[1][0] not in ("127.0.0.1", "::1"):
        note(f"connected to {arguments[1]}")
        raise OSError
    if event == "socket.getaddrinfo" and arguments[0] not in ("localhost", "127.0.0.1", "0.0.0.0"):
        note(f"looked up {arguments[0]}")
        raise OSError

webbrowser.open = browse
sys.addaudithook(refuse)
"""


@contextmanager
def running(command, folder, stdout=subprocess.DEVNULL):
    """A server under the mocks, once it answers. `command` takes the port as its next argument."""
    (folder / "sitecustomize.py").write_text(MOCKS)
    (folder / "noted").touch()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    environment |= {"PYTHONPATH": str(folder), "DISPLAY": ":0"}
    line = [sys.executable, "-m", *command, str(port)]
    with subprocess.Popen(line, cwd=ROOT, env=environment, stdout=stdout) as process:
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield port
        finally:
            process.kill()


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_app_in_a_terminal_opens_the_browser_once_the_server_answers(tmp_path):
    terminal = os.openpty()
    with running(["core", "app", "--port"], tmp_path, terminal[1]) as port:
        for _ in range(600):
            if noted := (tmp_path / "noted").read_text():
                break
            time.sleep(0.05)
    for end in terminal:
        os.close(end)
    assert noted == f"opened http://localhost:{port}\n"


@pytest.mark.parametrize(
    ("command", "asks"),
    [
        (["core", "app", "--host", "0.0.0.0", "--port"], False),
        (["streamlit", "run", "app.py", "--server.port"], True),  # so the mocks would see it
    ],
)
def test_app_asks_no_outside_service_for_its_address(tmp_path, command, asks):
    handshake = {
        "Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==", "Origin": "http://another.invalid",
    }  # fmt: skip
    with running(command, tmp_path) as port, requests.Session() as session:
        session.trust_env = False
        answer = session.get(f"http://127.0.0.1:{port}/_stcore/stream", headers=handshake)
    assert answer.status_code == 403
    assert bool((tmp_path / "noted").read_text()) == asks


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [(["train", "--help"], "λ"), (["classify", "a − λ 😀"], "a − λ 😀"), (["study", "λ"], "'λ'")],
)
def test_redirected_output_is_utf_8_under_windows_default_encoding(arguments, expected):
    done = subprocess.run(
        [sys.executable, "-m", "core", *arguments],
        cwd=ROOT,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert b"Traceback" not in done.stderr
    assert expected in (done.stdout + done.stderr).decode()


def test_gradients_through_a_gru_never_use_cudnn_which_gives_none_in_eval_mode(workspace):
    """It holds without a GPU too, since torch picks cuDNN by this flag in the forward pass."""
    detector, passes = restore(*read_model("gru", workspace), workspace), set()
    detector.runtime.network.gru.register_forward_pre_hook(
        lambda gru, given: passes.add((given[0].requires_grad, torch.backends.cudnn.enabled))
    )
    assert detector.explain(["they are vermin"], gradient_steps=4)[0].words["contribution"].any()
    assert passes == {(True, False), (False, True)}


def test_the_readme_and_the_package_name_the_same_versions_of_python():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    allowed = list(SpecifierSet(project["requires-python"]).filter(f"3.{n}" for n in range(30)))
    for file in ("README.md", "Makefile"):
        assert f"Python {allowed[0]} to {allowed[-1]}" in (ROOT / file).read_text("utf-8")
