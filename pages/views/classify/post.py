"""The box for one post. It may show an example masked, but the model reads it as written."""

import streamlit as st

from core.text.unmask import unmask
from pages.widgets.frame import mask_if_on, mask_is_on
from pages.widgets.models import EXAMPLES

MOST_CHARACTERS = 100_000


def _fill(text: str) -> None:
    st.session_state["post"] = mask_if_on(text)
    st.session_state["behind the mask"] = text if mask_is_on() else ""


def _use_example() -> None:
    if name := st.session_state["example"]:
        _fill(EXAMPLES[name])


def typed_post() -> str:
    if "post" not in st.session_state:
        _fill(next(iter(EXAMPLES.values())))
    shown = st.session_state["post"]
    written = unmask(shown, st.session_state.get("behind the mask", ""))
    if shown != mask_if_on(written) and (written in EXAMPLES.values() or not mask_is_on()):
        _fill(written)  # the mask was switched
    st.text_area("Post", key="post", height=80, max_chars=MOST_CHARACTERS, persist_state="session")
    st.pills(
        "Examples",
        list(EXAMPLES),
        key="example",
        on_change=_use_example,
        label_visibility="collapsed",
    )
    return written
