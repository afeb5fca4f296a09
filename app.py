"""The dashboard's entry point, and its home page."""

import streamlit as st

from core.detectors.kinds import DEFAULT_MODEL
from pages.widgets.frame import PAGES, fragment, link, navigation, page
from pages.widgets.models import load_model
from pages.widgets.post_box import typed_post
from pages.widgets.verdict import show_verdict

PATH = {
    "Embeddings": "Words become vectors, stereotypes and all. Measure that bias, and remove it.",
    "Train": "Build a detector on those vectors, or on your own posts.",
    "Classify": "See each word's part in a verdict, and swap the group.",
    "Audit": "Count its errors group by group, with honest intervals.",
    "Study": "Test what closes a gap: a fairer embedding, or a remedy.",
}


@fragment
def example() -> None:
    text = typed_post()
    show_verdict(load_model(DEFAULT_MODEL), text)


def home() -> None:
    with page("Home", "See why a post is flagged as hate, and whom the detector fails"):
        st.markdown(
            ":material/warning: **Content notice.** These pages show hateful language, in order to "
            "study it. A score is evidence for a person to weigh, never a decision."
        )
        live = st.container(border=True, key="live")
        for number, (column, title) in enumerate(
            zip(st.columns(len(PATH), border=True), PATH, strict=True), 1
        ):
            column.page_link(link(title), label=f"**{number}. {title}**", help=PAGES[title][1])
            column.write(PATH[title])
        with st.container(horizontal=True, vertical_alignment="center"):
            st.page_link(link("Learn"), label="New to this? Take the 30-minute lesson.")
            st.caption(
                "After Sun, Kim, Dong and Kübler, *Debiasing Static Embeddings for Hate Speech "
                "Detection*, and Fahim, Shahriar and Amin, *HateXplain Space Model*."
            )
        with live:  # filled last, so that the rest shows while the model loads
            example()


navigation(home).run()
