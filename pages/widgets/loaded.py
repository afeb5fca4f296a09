"""Models and data, loaded once for all visitors."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

import core
from core.files import read_toml
from core.home import ASSETS
from core.models.detector import Detector
from core.models.store import HUB, model_file

EXAMPLES: dict[str, str] = read_toml(ASSETS / "examples.toml")
_LOADING = threading.Lock()  # transformers sets torch's global state while it builds a model


def version(name: str) -> int:
    """Changes when another model is saved under the name."""
    return 0 if name.startswith(HUB) else model_file(name).stat().st_mtime_ns


@st.cache_resource(max_entries=12, show_spinner="Loading the model…")
def _detector(name: str, version: int) -> Detector:
    with _LOADING:
        return core.load_detector(name)


def detector(name: str) -> Detector:
    return _detector(name, version(name))


@contextmanager
def on_disk(upload: UploadedFile) -> Iterator[Path]:
    """An upload as a file, for as long as it takes to read it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / Path(upload.name).name
        path.write_bytes(upload.getvalue())
        yield path
