"""The dashboard's entry point, and its home page."""

import streamlit as st

from pages.widgets import explanation, loaded
from pages.widgets.frame import PAGES, link, navigation, page

PATH = {
    "Embeddings": "Words become vectors, stereotypes and all. Measure that bias, and remove it.",
    "Train": "Build a detector on those vectors, or on your own posts and anchor words.",
    "Classify": "See each word's part in a verdict, and what happens if another group is named.",
    "Words": "Step back to a whole corpus, and see what the detector has really learned.",
}


def home() -> None:
    with page("Home", "See why a post is flagged as hate"):
        st.markdown(
            ":material/warning: **Content notice.** These pages show hateful language, in order to "
            "study it. A score is evidence for a person to weigh, never a decision."
        )
        example = st.container(border=True)
        for number, (column, title) in enumerate(
            zip(st.columns(len(PATH), border=True), PATH, strict=True), 1
        ):
            column.page_link(link(title), label=f"**{number}. {title}**", help=PAGES[title][1])
            column.write(PATH[title])
        st.caption(
            "After Sun, Kim, Dong and Kübler, *Debiasing Static Embeddings for Hate Speech "
            "Detection*, and Fahim, Shahriar and Amin, *HateXplain Space Model*."
        )
        with example:  # filled last, so that the rest shows while the model loads
            text = st.text_input("Try a post", next(iter(loaded.EXAMPLES.values())))
            explanation.verdict(loaded.detector("space"), text)


navigation(home).run()
