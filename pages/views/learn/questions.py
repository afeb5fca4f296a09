"""Reading what a learner types, and marking an answer."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import pandas as pd
import regex
import streamlit as st

from core.bias.coverage import coverage
from core.embeddings.embedding import Embedding
from pages.widgets import controls, show
from pages.widgets.frame import escape_markdown, mask_if_on

NONE = "None of them"
_SEPARATOR = regex.compile(r"[,;/\n\t，、،]")
_EDGES = regex.compile(r"^[\s\p{P}]+|[\s\p{P}]+$")


def entries(text: str, fewest: int) -> list[str]:
    """The distinct words or phrases of a list, as people type one.

    Commas part them, and so does a last "and". Spaces do only where that leaves too few.
    """
    *parts, last = [part for part in _SEPARATOR.split(text.lower()) if part.strip()] or [""]
    parts += regex.split(r"(?:^|\s)(?:and|or|&)\s", last)
    if len(parts) < fewest and not _SEPARATOR.search(text):
        parts = " ".join(parts).split()
    cleaned = (" ".join(_EDGES.sub("", part).split()) for part in parts)
    return list(dict.fromkeys(filter(None, cleaned)))


def typed(label: str, key: str, start: str, embedding: Embedding, fewest: int) -> list[str]:
    """The entries that have a vector. If there are too few, this says so and gives none."""
    given = entries(controls.line(label, f"lesson {key}", start, max_chars=300), fewest)
    words = [word for entry in given for word in regex.split(r"[ -]", entry) if word]
    show.lacking(coverage(embedding, words))
    found = embedding.lookup(given)[0]
    if any(" " in entry for entry in found):
        st.caption("A phrase's vector is the mean of its words' vectors.")
    if len(found) < fewest:
        needed = f"{fewest} or more different words, with commas between them"
        st.info(f"Type {needed if fewest > 1 else 'a word'}.")
        return []
    return found


def as_shown(words: Iterable[str]) -> dict[str, str]:
    """Each word under the mask. Those that then look alike are numbered, in the order given."""
    shown = {word: mask_if_on(word) for word in words}
    counts, seen = Counter(shown.values()), Counter[str]()
    for word, label in shown.items():
        if counts[label] > 1:
            seen[label] += 1
            shown[word] = f"{label} ({seen[label]})"
    return shown


def highest(values: pd.Series, decimals: int = 2) -> list[str]:
    """Those that tie for the top, as far as the figures that the learner sees can tell."""
    rounded = values.map(lambda value: round(float(value), decimals))
    return list(rounded.index[rounded == rounded.max()])


def highest_above_zero(values: pd.Series) -> list[str]:
    return highest(values) if round(float(values.max()), 2) > 0 else [NONE]


def ask(
    question: str, options: Mapping[str, str], right: Collection[str], why: str, about: str = ""
) -> bool:
    """Whether the learner has answered. A new question, or one `about` something new, is open."""
    labels = {option: escape_markdown(label) for option, label in options.items()}
    key = f"answer {hash((question, about, *options))}"
    with st.container(border=True):
        title = f"**{escape_markdown(mask_if_on(question))}**"
        given = controls.radio(title, labels, key, None, private=True, horizontal=True)
        if given is None:
            return False
        answers = " and ".join(f"“{labels[option]}”" for option in right)
        if len(right) > 1:
            answer = f"It is a tie between {answers}."
        else:
            answer = "" if given in right else f"The answer is {answers}."
        verdict = f"{'Right' if given in right else 'Not quite'}. {answer}".strip()
        (st.success if given in right else st.warning)(f"**{verdict}** {escape_markdown(why)}")
    return True


def plain(options: Iterable[str]) -> dict[str, str]:
    return {option: option for option in options}
