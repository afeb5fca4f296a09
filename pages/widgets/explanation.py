"""The views that explain one post's verdict."""

import pandas as pd
import streamlit as st

from core.detectors.protocol import Detector, Explanation
from core.explain.whatif import named_groups, what_if
from core.plots import post as plots
from pages.widgets import show
from pages.widgets.frame import mask_if_on

VIEWS = ["Attributions", "Anchors", "What if", "Table"]


def view(name: str, detector: Detector, explanation: Explanation, key: str) -> None:
    words, anchors = _masked_words(explanation), detector.card.recipe.anchors
    if name == "Attributions":
        show.chart(
            plots.attributions(words),
            f"attributions-{key}",
            "Each word's hate and non-hate attribution",
        )
        meaning = (
            "its mean cosine to that class's anchor words"
            if explanation.cosines is not None
            else "how far it pushes the verdict that way"
        )
        cut = (
            f" These are the {plots.MOST_WORDS} weightiest words."
            if len(words) > plots.MOST_WORDS
            else ""
        )
        st.caption(f"A word's attribution to a class is {meaning}.{cut}")
    elif name == "Anchors":
        if anchors is None or explanation.cosines is None:
            st.info("Only Space Models have anchor words.")
            return
        figure = plots.anchor_map(
            words, explanation.cosines, [*map(mask_if_on, anchors.words)], len(anchors.hate)
        )
        show.chart(figure, f"anchors-{key}", "Heat map of words against anchors")
        st.caption("Darker means that the word, in this context, lies closer to the anchor.")
    elif name == "What if":
        _what_if(detector, explanation.text, key)
    else:
        st.dataframe(words, hide_index=True)
        show.download(explanation.words, f"words-{key}")
        st.caption(
            f"The contributions and a constant of {explanation.constant:+.2f} add up to the "
            f"logit, {explanation.logit:+.2f}. Above 0 is hate."
        )


def _masked_words(explanation: Explanation) -> pd.DataFrame:
    text = mask_if_on(explanation.text)
    return explanation.words.assign(word=[text[start:end] for start, end in explanation.spans])


def _what_if(detector: Detector, text: str, key: str) -> None:
    names = named_groups(text)
    if not names:
        st.info("Name a group in the post, such as women or Muslims, to see it swapped for others.")
        return
    named = (
        st.pills("Swap", names, default=names[0], required=True, key=f"swap {key} {names}")
        if names[1:]
        else None
    )
    table = what_if(detector, text, named)
    show.chart(
        plots.swaps(show.masked(table)), f"what-if-{key}", "The post's score with each group in it"
    )
    st.caption(
        f"The same post about {len(table)} groups scores from {table['p_hate'].min():.0%} to "
        f"{table['p_hate'].max():.0%}. An even-handed detector gives level bars."
    )
    show.download(table, f"what-if-{key}")
