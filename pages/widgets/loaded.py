"""Models and embeddings, loaded once for all who may see them."""

import pandas as pd
import streamlit as st

import core
from core.bias.methods import METHODS
from core.bias.wordlists import WordList, load_word_list
from core.embeddings.embedding import Embedding
from core.files import read_toml
from core.home import ASSETS
from core.models.detector import Detector
from core.models.store import HUB, model_file

from .choices import Variant

EXAMPLES: dict[str, str] = read_toml(ASSETS / "examples.toml")
BY_CONTENT: dict = {WordList: WordList.model_dump_json}  # two visitors' lists may share a name


def version(name: str) -> tuple[str, int]:
    """Differs for another visitor's model of this name, and when another is saved under it."""
    return (
        (name, 0)
        if name.startswith(HUB)
        else (str(path := model_file(name)), path.stat().st_mtime_ns)
    )


@st.cache_resource(max_entries=12, show_spinner="Loading the model…")
def _detector(name: str, version: tuple[str, int]) -> Detector:
    return core.load_detector(name)


def detector(name: str) -> Detector:
    return _detector(name, version(name))


@st.cache_resource(max_entries=16, show_spinner="Opening the embedding…")
def original(name: str) -> Embedding:
    return core.load_embedding(name)


@st.cache_resource(max_entries=64, show_spinner=False, hash_funcs=BY_CONTENT)
def _debiased(variant: Variant, words: WordList, protocol: str) -> Embedding:
    settings = {name: getattr(variant, name) for name in METHODS[variant.debias].settings}
    return core.debias(
        original(variant.embedding), words, variant.debias, protocol=protocol, **settings
    )


def debiased(variant: Variant, protocol: str = "default") -> Embedding:
    return _debiased(variant, load_word_list(variant.bias), protocol)


@st.cache_resource(max_entries=256, show_spinner=False, hash_funcs=BY_CONTENT)
def _measured(
    variant: Variant, words: WordList, protocol: str, metrics: tuple[str, ...]
) -> pd.DataFrame:
    return core.measure_bias(_debiased(variant, words, protocol), words, protocol, metrics)


def measured(variant: Variant, metrics: tuple[str, ...], protocol: str = "default") -> pd.DataFrame:
    return _measured(variant, load_word_list(variant.bias), protocol, metrics)
