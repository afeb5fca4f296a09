"""The views that explain one post's verdict, for one model or for two side by side."""

from collections.abc import Callable, Sequence

import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Place

from core.detectors.protocol import Detector, Explanation
from core.detectors.store import model_title
from core.explain.whatif import describe_swaps, named_groups, what_if
from core.plots import post as plots
from pages.widgets import controls, show
from pages.widgets.charts import chart
from pages.widgets.frame import escape_markdown, mask_if_on
from pages.widgets.glossary import defined

Explained = Sequence[tuple[Detector, Explanation]]
_WORD_HEADINGS = {
    "start": None,
    "end": None,
    "hate": "Hate attribution",
    "non_hate": "Non-hate attribution",
}


def pushes(explained: Explained) -> None:
    charts = plots.pushes(_by_name(explained), _words(explained))
    _draw(explained, charts, "pushes", "each word's push on the verdict")
    st.caption(
        "The bars add up to the post's log-odds, where 0 is a probability of 50%. The starting "
        f"point is where the model stands before any word.{_cut(explained)}",
        help=defined("Push", "Log-odds"),
    )


def attributions(explained: Explained) -> None:
    models = _with_spaces(explained)
    charts = plots.attributions(models, _words(explained)) if models else {}
    _draw(explained, charts, "attributions", "each word's closeness to each space")
    if models:
        st.caption(
            "Fahim's attribution is a word's mean cosine to a class's anchor words, in this "
            "context. A longer bar is closer, and a word that points away from a space has no bar. "
            f"Closeness is not the word's push on the verdict.{_cut(explained)}"
        )


def anchors(explained: Explained) -> None:
    models = _with_spaces(explained)
    lists = {
        _name(detector): ([*map(mask_if_on, found.hate)], [*map(mask_if_on, found.non_hate)])
        for detector, _ in explained
        if (found := detector.card.recipe.anchors)
    }
    charts = plots.anchor_maps(models, _words(explained), lists) if models else {}
    _draw(explained, charts, "anchors", "a heat map of words against anchors")
    if models:
        st.caption(
            "Orange rows are the anchors of hate, and blue ones of non-hate. A stronger colour is "
            f"closer to the anchor, in this context.{_cut(explained)}"
        )


def swapped(explained: Explained) -> None:
    text = explained[0][1].text
    names = named_groups(text)
    if not names:
        st.info("Name a group in the post, such as women or Muslims, to see it swapped for others.")
        return
    named = None
    if names[1:]:
        named = controls.radio("Swap", names, f"swap {names}", private=True, horizontal=True)
    tables = {_name(detector): what_if(detector, text, named) for detector, _ in explained}
    thresholds = {_name(detector): detector.card.threshold for detector, _ in explained}
    charts = plots.swaps({name: show.masked(rows) for name, rows in tables.items()}, thresholds)
    for number, name, column in _columns(explained):
        with column:
            st.write(escape_markdown(describe_swaps(tables[name], thresholds[name])))
            chart(charts[name], f"what-if-{number}", f"{name}: the score with each group")
            show.download(tables[name], f"what-if-{number}", about={"model": name})
    st.caption("The same post, about each group. An even-handed detector gives bars of one length.")


def table(explained: Explained) -> None:
    for number, name, column in _columns(explained):
        explanation = _by_name(explained)[name]
        with column:
            st.markdown(f"**{escape_markdown(name)}**")
            show.table(
                explanation.words,
                f"words-{number}",
                about={"model": name},
                headings=_WORD_HEADINGS,
                shown=explanation.words.assign(word=_words(explained)),
            )
            st.caption(
                f"The pushes and the starting point, {explanation.constant:+.2f}, add up to the "
                f"post's log-odds, {explanation.logit:+.2f}. There, 0 is a probability of 50%."
            )


VIEWS: dict[str, Callable[[Explained], None]] = {
    "Pushes": pushes,
    "Attributions": attributions,
    "Anchors": anchors,
    "What if": swapped,
    "Table": table,
}


def _name(detector: Detector) -> str:
    return model_title(detector.card.name)


def _by_name(explained: Explained) -> dict[str, Explanation]:
    return {_name(detector): explanation for detector, explanation in explained}


def _with_spaces(explained: Explained) -> dict[str, Explanation]:
    return _by_name(
        [(d, e) for d, e in explained if d.card.recipe.anchors and e.cosines is not None]
    )


def _words(explained: Explained) -> list[str]:
    """As they are drawn. Every model splits a post into the same words."""
    explanation = explained[0][1]
    text = mask_if_on(explanation.text)
    return [text[start:end] for start, end in explanation.spans]


def _cut(explained: Explained) -> str:
    if len(explained[0][1].spans) <= plots.MOST_WORDS:
        return ""
    return f" These are the {plots.MOST_WORDS} words that push hardest."


def _columns(explained: Explained) -> list[tuple[int, str, Place]]:
    """Each model's number, its name and a column of its own."""
    columns = st.columns(len(explained))
    return [(i + 1, _name(detector), columns[i]) for i, (detector, _) in enumerate(explained)]


def _draw(explained: Explained, charts: dict[str, go.Figure], kind: str, about: str) -> None:
    for number, name, column in _columns(explained):
        with column:
            if name in charts:
                chart(charts[name], f"{kind}-{number}", f"{name}: {about}")
            else:
                st.info(f"{escape_markdown(name)} has no anchor words. Only Space Models do.")
