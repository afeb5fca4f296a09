"""Choices that live in the URL and follow the user from page to page."""

import zlib
from dataclasses import dataclass
from typing import Any

import streamlit as st

import core
from core.bias.methods import METHODS
from core.bias.task import STRENGTH, K
from core.bias.wordlists import SHIPPED
from core.embeddings.catalogue import PUBLISHED, converted
from core.errors import blaming
from core.models.kinds import KINDS
from core.models.recipe import Anchors
from core.models.store import shipped

from .frame import OWNER, progress_bar, shown

UPLOAD = "Your own table…"
IN_URL: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}


@dataclass(frozen=True)
class Variant:
    """An embedding and how it is debiased, in the names of a GRU's recipe."""

    embedding: str
    bias: str
    debias: str
    k: int
    strength: float


def pick_one(
    label: str, options: list[str], key: str, default: str | None = None, **more: Any
) -> str:
    chosen = st.segmented_control(
        label, options, default=default or options[0], required=True, key=key, **IN_URL, **more
    )
    return str(chosen)


def pick_variant() -> Variant:
    with st.container(horizontal=True, gap="medium"):
        names = list(dict.fromkeys(["builtin", *PUBLISHED, *converted()] if OWNER else converted()))
        embedding = st.selectbox("Embedding", names, key="embedding", width=290, **IN_URL)
        bias = pick_one("Bias", list(SHIPPED), "bias")
        method = pick_one(
            "Debiasing",
            list(METHODS),
            "method",
            "hard",
            help="Hard removes the bias directions from neutral words. Soft shrinks them in all "
            "words. Random is a control that debiases nothing.",
        )
        k, strength = K, STRENGTH
        if method in ("hard", "soft"):
            k = st.slider("Directions, k", 1, 7, K, key="k", width=130, **IN_URL)
        if method == "soft":
            steps = [0.0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0]
            strength = st.select_slider(
                "Strength, λ", steps, STRENGTH, key="strength", width=170, **IN_URL
            )
    return Variant(embedding, bias, method, k, strength)


def is_ready(embedding: str) -> bool:
    """Whether the embedding is here. If not, say how big it is, and offer to download it."""
    if embedding in converted():
        return True
    about = PUBLISHED[embedding]
    st.info(
        f"**{about.about}**: {about.words:,} words. It is a download of **{about.size / 1e6:,.0f} "
        "MB**, checked against its checksum and converted once.",
        icon=":material/cloud_download:",
    )
    if st.button("Download", type="primary"):
        with progress_bar() as progress:
            core.load_embedding(embedding, progress)
        st.rerun()
    return False


def model_names(variants: bool) -> list[str]:
    """All models; without `variants`, the shipped GRUs count as one."""
    names = [card.name for card in core.list_models()]
    return [
        name for name in names if variants or not (name.startswith("gru-") and name in shipped())
    ]


def model_label(name: str) -> str:
    return KINDS[name].label if name in KINDS and name in shipped() else name


def edit_anchors(start: Anchors, key: str) -> Anchors:
    def label(word: str) -> str:
        """Two masked words can look alike, and Streamlit tells options apart by their labels."""
        return (
            word
            if shown(word) == word
            else shown(word) + "\u200b" * (zlib.crc32(word.encode()) % 31)
        )

    sides = {
        side: column.multiselect(
            f"{side.replace('_', '-').capitalize()} anchors",
            words,
            words,
            format_func=label,
            accept_new_options=True,
            key=f"{key} {side} {words}",
            placeholder="Type a word",
        )
        for column, (side, words) in zip(st.columns(2), start, strict=True)
    }
    with blaming("These anchors cannot be used", ValueError):
        return Anchors(**sides)
