"""What is on disk needs no network, and a download that cannot start says so at once."""

import http.server
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

import core
from core.workspace.files import ROOT
from core.workspace.hub import MINILM

CLASSIFIER = "hf:distilbert/distilbert-base-uncased-finetuned-sst-2-english#negative"
LOAD_EVERYTHING = f"""
import os, core
core.load_embedding("builtin").lookup(["hairdresser"])
core.load_detector("gru").explain(["a post"])
core.load_detector({CLASSIFIER!r}).predict(["a post"])
core.load_detector("space").predict(["a post"])
os.environ["HATELENS_TORCH"] = "1"
core.load_detector("space").predict(["a post"])
"""


@contextmanager
def broken_hub(fault):
    """The address of a hub on loopback, and the requests that it has seen."""
    seen, released = [], threading.Event()
    if fault == "refuses":
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            yield f"http://127.0.0.1:{closed.getsockname()[1]}", seen
        return

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.path)
            if fault == "hangs":
                released.wait()
            else:
                self.send_error(503)

        do_HEAD = do_GET

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub:
        threading.Thread(target=hub.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{hub.server_port}", seen
        released.set()
        hub.shutdown()


def python(*arguments, **settings):
    inherited = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=ROOT,
        env=inherited | {"NO_PROXY": "127.0.0.1"} | settings,
        capture_output=True,
        text=True,
    )


def test_cached_models_and_embeddings_load_with_no_request(shipped):
    shipped("space"), core.load_embedding("builtin"), core.load_detector(CLASSIFIER)
    with broken_hub("answers 503") as (address, seen):
        done = python("-c", LOAD_EVERYTHING, HF_ENDPOINT=address)
    assert (done.returncode, seen) == (0, []), done.stderr


@pytest.mark.parametrize("fault", ["refuses", "hangs", "answers 503"])
def test_a_download_that_cannot_start_asks_once_and_says_so_in_a_sentence(fault, tmp_path):
    empty = dict.fromkeys(["HF_HOME", "HF_HUB_CACHE", "HATELENS_HOME"], str(tmp_path))
    with broken_hub(fault) as (address, seen):
        done = python("-m", "core", "bias", "builtin", HF_ENDPOINT=address, **empty)
    assert done.stderr == (
        f"Error: Could not download '{MINILM}' from Hugging Face, which does not answer: "
        "check the network.\n"
    )
    assert len(seen) == (fault != "refuses")


@pytest.mark.skipif(sys.platform != "linux", reason="it knows where Linux would keep the file")
def test_scoring_starts_no_telemetry(shipped, tmp_path):
    """With telemetry on, ONNX Runtime first writes a device identifier to the user's cache."""
    shipped("space")
    done = python(
        "-m", "core", "classify", "a post", HOME=str(tmp_path), XDG_CACHE_HOME=str(tmp_path)
    )
    assert (done.returncode, list(tmp_path.iterdir())) == (0, [])
