"""The box for one post. It may show an example masked, but the model reads it as written."""

import streamlit as st

from core.text.unmask import unmask
from pages.widgets import controls
from pages.widgets.frame import mask_if_on, mask_is_on
from pages.widgets.memory import recall, remember, set_choice
from pages.widgets.models import EXAMPLES

MOST_CHARACTERS = 100_000
FIRST_EXAMPLE = next(iter(EXAMPLES.values()))


def typed_post() -> str:
    """The same post on every page that has the box."""
    with st.container(horizontal=True, vertical_alignment="bottom", key="post-box"):
        shown = controls.box("Post", "post", FIRST_EXAMPLE, height=68, max_chars=MOST_CHARACTERS)
        # Pressing it takes the focus from the box, which sends the post.
        st.button("Classify", type="primary", icon=":material/search:")
    written = unmask(shown, recall("behind the mask", ""))
    if shown != mask_if_on(written) and (written in EXAMPLES.values() or not mask_is_on()):
        _fill(written)  # the mask was switched
        st.rerun()
    return written


def examples() -> None:
    def use() -> None:
        if name := st.session_state["example"]:
            _fill(EXAMPLES[name])
        st.session_state["example"] = None

    st.pills("Examples", list(EXAMPLES), key="example", on_change=use, label_visibility="collapsed")


def _fill(text: str) -> None:
    set_choice("post", mask_if_on(text))
    remember("behind the mask", text if mask_is_on() else "")
