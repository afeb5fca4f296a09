"""Embeddings, their debiased views and their figures, computed once for all who may see them."""

import pandas as pd
import streamlit as st

import core
from core.bias.change import bias_change
from core.bias.costs import costs
from core.bias.methods import METHODS
from core.bias.movement import word_movement
from core.bias.order import in_column_order
from core.bias.task import Task
from core.bias.variant import EmbeddingVariant
from core.bias.wordlists import WordList, load_word_list
from core.embeddings.embedding import Embedding
from core.workspace.folders import Workspace
from pages.widgets.visitors import current_workspace

# Two visitors' lists or embeddings may share a name.
BY_CONTENT: dict = {
    WordList: WordList.model_dump_json,
    Embedding: lambda original: (original.name, original.store.checksum),
    EmbeddingVariant: repr,
}
Materials = tuple[Embedding, WordList]  # before any debiasing


@st.cache_resource(max_entries=16, show_spinner="Opening the embedding…")
def _opened(name: str, workspace: Workspace) -> Embedding:
    return core.load_embedding(name, workspace=workspace)


def original(name: str) -> Embedding:
    return _opened(name, current_workspace())


def close(name: str) -> None:
    """Its name may come to mean other vectors."""
    _opened.clear(name, current_workspace())


def word_list(variant: EmbeddingVariant) -> WordList:
    """With its groups in the order that the metrics and the bias direction give them."""
    vectors, words = _materials(variant)
    return in_column_order(words, vectors)


def _materials(variant: EmbeddingVariant) -> Materials:
    return original(variant.embedding), load_word_list(variant.bias, current_workspace())


@st.cache_resource(max_entries=64, show_spinner=False, hash_funcs=BY_CONTENT)
def _debiased(variant: EmbeddingVariant, materials: Materials, protocol: str) -> Embedding:
    settings = {name: getattr(variant, name) for name in METHODS[variant.debias].settings}
    return core.debias(*materials, variant.debias, protocol=protocol, **settings)


def debiased(variant: EmbeddingVariant, protocol: str = "default") -> Embedding:
    return _debiased(variant, _materials(variant), protocol)


@st.cache_resource(max_entries=256, show_spinner=False, hash_funcs=BY_CONTENT)
def _measured(
    variant: EmbeddingVariant, materials: Materials, protocol: str, metrics: tuple[str, ...]
) -> pd.DataFrame:
    vectors = _debiased(variant, materials, protocol)
    return core.measure_bias(
        vectors, materials[1], protocol, metrics, workspace=current_workspace()
    )


def measured(
    variant: EmbeddingVariant, metrics: tuple[str, ...], protocol: str = "default"
) -> pd.DataFrame:
    return _measured(variant, _materials(variant), protocol, metrics)


@st.cache_resource(max_entries=256, show_spinner=False, hash_funcs=BY_CONTENT)
def _changed(
    variant: EmbeddingVariant, materials: Materials, protocol: str, metrics: tuple[str, ...]
) -> pd.DataFrame:
    (before, words), after = materials, _debiased(variant, materials, protocol)
    return bias_change(before, after, words, protocol, metrics, current_workspace())


def changed(variant: EmbeddingVariant, metrics: tuple[str, ...], protocol: str) -> pd.DataFrame:
    return _changed(variant, _materials(variant), protocol, metrics)


@st.cache_resource(max_entries=256, show_spinner=False, hash_funcs=BY_CONTENT)
def _moved(variant: EmbeddingVariant, materials: Materials, protocol: str) -> pd.DataFrame:
    (before, words), after = materials, _debiased(variant, materials, protocol)
    return word_movement(before, after, words, exact=protocol == "paper")


def moved(variant: EmbeddingVariant, protocol: str) -> pd.DataFrame:
    return _moved(variant, _materials(variant), protocol)


@st.cache_resource(max_entries=64, show_spinner="Testing the vectors…", hash_funcs=BY_CONTENT)
def _costs(
    variant: EmbeddingVariant, materials: Materials, protocol: str
) -> dict[str, float | None]:
    task = Task(*materials, paper=protocol == "paper", frequent=variant.frequent)
    return costs(task, _debiased(variant, materials, protocol))


def costs_of(variant: EmbeddingVariant, protocol: str = "default") -> dict[str, float | None]:
    return _costs(variant, _materials(variant), protocol)
