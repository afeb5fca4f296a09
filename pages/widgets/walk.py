"""Hard debiasing, step by step."""

import streamlit as st

from core.bias.movement import STEPS, walk
from core.bias.variant import EmbeddingVariant
from core.plots import embeddings as plots
from pages.widgets import embeddings, show
from pages.widgets.choices import pick_one

STORY = [
    "Words differ along many directions. Across is the one on which these spread most.",
    "Now across is the direction on which the pairs differ. The roles lean left and right.",
    "Each neutral word loses its part in that direction, and lands on the line.",
    "The words of each set are placed equally far from the line, so every role is as near to one "
    "as to another.",
]


def walk_through(variant: EmbeddingVariant, protocol: str = "default") -> None:
    words = embeddings.word_list(variant)
    table = walk(embeddings.original(variant.embedding), words, protocol == "paper")
    step = pick_one("Hard debiasing, step by step", STEPS, "stage")
    st.markdown(STORY[STEPS.index(step)])
    show.chart(
        plots.walk(show.masked(table), step),
        "walk",
        "Words moving through the steps of hard debiasing",
    )
