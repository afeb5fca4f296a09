"""What surrounds every page: navigation, the code, title, the mask, and errors."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import regex
import streamlit as st
from streamlit.navigation.page import StreamlitPage

from core.errors import HatelensError, without_options
from core.plots.theme import GROUP_NAMED, HATE, NON_HATE
from core.progress import Progress
from core.text.mask import mask
from core.workspace.files import ASSETS, ROOT
from pages.widgets.controls import switch
from pages.widgets.memory import begin_page, recall
from pages.widgets.visitors import admit_visitor

PAGES = {
    "Classify": ("search", "Is this post hate, and which words make it so?"),
    "Review": ("gavel", "Do you agree with the model?"),
    "Embeddings": ("scatter_plot", "How biased is this embedding, and what does debiasing change?"),
    "Words": ("donut_large", "Which words does the model tie to hate?"),
    "Audit": ("balance", "Whom does this detector fail?"),
    "Compare": ("leaderboard", "Which model is better, and by how much?"),
    "Train": ("model_training", "Can I train a detector of my own?"),
    "Study": ("science", "What makes a detector fairer?"),
    "Learn": ("school", "From word vectors to fair detectors, in 30 minutes"),
}
_COLOURS = f":root {{ --hate: {HATE}; --non-hate: {NON_HATE}; --group: {GROUP_NAMED}; }}"
_STYLE = f"<style>{_COLOURS}{(ASSETS / 'style.css').read_text('utf-8')}</style>"
_SCRIPT = f"<script>{(ASSETS / 'frame.js').read_text('utf-8')}</script>"


def link(title: str) -> StreamlitPage:
    return st.Page(
        ROOT / "pages" / f"{title.lower()}.py", title=title, icon=f":material/{PAGES[title][0]}:"
    )


def navigation(home: Callable[[], None]) -> StreamlitPage:
    st.session_state["navigating"] = True
    # First, or the browser asks Google for the page's own icon to put on its tab.
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), layout="wide")
    start = st.Page(home, title="Home", icon=":material/home:", default=True)
    return st.navigation([start, *map(link, PAGES)], position="top")


@contextmanager
def page(title: str, question: str = "") -> Iterator[None]:
    if "navigating" not in st.session_state:  # a cold deep link runs the page without app.py
        navigation(lambda: None)
        st.rerun()  # through app.py now, or the first thing typed would be lost when that happens
    st.set_page_config(f"{title} · hatelens" if title in PAGES else "hatelens")
    st.logo(str(ASSETS / "logo.svg"), size="large")
    st.html(_STYLE)
    with st.container(key="gate"):
        st.html(_SCRIPT, unsafe_allow_javascript=True)
        if not admit_visitor():
            st.stop()
    begin_page(title)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(question or PAGES[title][1], anchor=False, width="stretch")
        switch(
            "Mask slurs",
            "mask",
            True,
            private=True,
            help="Hides slurs and profanity on screen. Models and downloads get the real text.",
        )
    with showing_errors():
        yield


@contextmanager
def showing_errors() -> Iterator[None]:
    """Show an error that the user can mend, and carry on with the rest of the page."""
    try:
        yield
    except HatelensError as error:
        st.error(plain_message(error), icon=":material/error:")


def fragment(draw: Callable[..., None]) -> Callable[..., None]:
    """A part of a page that reruns by itself."""
    return st.fragment(showing_errors()(draw))


def mask_is_on() -> bool:
    return recall("mask", True)


def mask_if_on(text: str) -> str:
    return mask(text) if mask_is_on() else text


def escape_markdown(text: object) -> str:
    """Text for a place that reads Markdown, so that it stays text.

    The word joiner stops what backslashes cannot: bare links, emoji codes and colour directives.
    """
    escaped = regex.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
    return regex.sub(r"(?<=\\[:@]|www)(?=\S)", "\u2060", escaped)


def plain_message(message: object) -> str:
    """An error or a note from `core`, as Markdown."""
    return escape_markdown(without_options(message))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    place = st.empty()

    def report(stage: str, done: float, total: float, **figures: float) -> None:
        place.progress(min(1.0, done / total) if total else 0.0, escape_markdown(stage))

    try:
        yield report
    finally:
        place.empty()
