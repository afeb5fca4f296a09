"""Hard debiasing, step by step."""

import math
import time

import streamlit as st

from core.bias.movement import STEPS, walk
from core.bias.variant import EmbeddingVariant
from core.plots import embeddings as plots
from pages.widgets import controls, embeddings, show
from pages.widgets.charts import chart
from pages.widgets.memory import set_choice

STORY = [
    "Words differ in many directions. Left to right is the largest, which is not the bias yet.",
    "Now left to right is the bias direction, on which the sets differ. The roles lean too.",
    "Each neutral word loses its part in that direction, and lands on the line.",
    "The words of each set are placed equally far from the line, so every role is as near to one "
    "as to another.",
]
SECONDS_A_STEP = 3


def walk_through(variant: EmbeddingVariant, protocol: str = "default") -> None:
    words = embeddings.word_list(variant)
    table = walk(embeddings.original(variant.embedding), words, protocol == "paper")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        step = controls.segments("Hard debiasing, step by step", STEPS, "stage", on_change=_stop)
        st.button("Play all", icon=":material/play_arrow:", on_click=_play, args=[0])
    st.markdown(STORY[STEPS.index(step)])
    about = "Words moving through the steps of hard debiasing"
    chart(plots.walk(show.masked(table), step), "walk", about)
    if "walk goes on at" in st.session_state and step != STEPS[-1]:
        _wait_for(STEPS.index(step) + 1)


def _play(place: int) -> None:
    set_choice("stage", STEPS[place])
    st.session_state["walk goes on at"] = time.monotonic() + SECONDS_A_STEP


def _stop() -> None:
    st.session_state.pop("walk goes on at", None)


@st.fragment(run_every=0.5)
def _wait_for(place: int) -> None:
    if time.monotonic() >= st.session_state.get("walk goes on at", math.inf):
        _play(place)
        st.rerun()
