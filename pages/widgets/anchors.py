"""Editing a Space Model's anchor words, some of which the mask hides."""

import zlib

import streamlit as st

from core.detectors.anchors import Anchors
from core.errors import as_user_error
from pages.widgets.frame import mask_if_on, mask_is_on
from pages.widgets.glossary import GLOSSARY
from pages.widgets.memory import recall, remember


def edit_anchors(start: Anchors, key: str) -> Anchors:
    sides, editable = {}, {"hate": start.hate, "non_hate": start.non_hate}
    for column, (side, words) in zip(st.columns(2), editable.items(), strict=True):
        with column:
            label = f"{side.replace('_', '-').capitalize()} anchors"
            sides[side] = _edit_words(label, words, f"{key} {side} {words}")
    with as_user_error("These anchors cannot be used", ValueError):
        return Anchors(**sides)


def _edit_words(label: str, start: list[str], key: str) -> list[str]:
    """The browser sends back labels, which mean nothing once the mask has changed them. So each
    state of the mask has its own widget, which takes over the other's words.
    """
    widget = f"{key} masked {mask_is_on()}"
    chosen = st.session_state.get(widget, recall(key, start))
    chosen = st.multiselect(
        label,
        list(dict.fromkeys([*start, *chosen])),
        chosen,
        format_func=_masked_label,
        accept_new_options=True,
        key=widget,
        placeholder="Type a word",
        help=GLOSSARY["Anchor words"],
        wrap=True,
    )
    remember(key, chosen)
    return chosen


def _masked_label(word: str) -> str:
    """Streamlit tells options apart by their labels, and two masked words can look alike. So a
    masked one carries its checksum, in characters of no width.
    """
    if (shown := mask_if_on(word)) == word:
        return word
    return shown + f"{zlib.crc32(word.encode()):b}".translate(str.maketrans("01", "\u200b\u2060"))
