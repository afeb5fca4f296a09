"""Detectors for whoever is at this browser, and example posts."""

import streamlit as st

from core.detectors.loading import model_checksum, shared_detector
from core.detectors.protocol import Detector
from core.workspace.files import ASSETS
from core.workspace.text_files import read_toml
from pages.widgets.visitors import current_workspace

EXAMPLES: dict[str, str] = read_toml(ASSETS / "examples.toml")


def load_model(name: str) -> Detector:
    with st.spinner("Loading the model. The first time, that can take half a minute…"):
        return shared_detector(name, current_workspace())


def model_version(name: str) -> str:
    """Differs for another visitor's model of this name, and when another is saved under it."""
    return f"{name} {model_checksum(name, current_workspace())}"
