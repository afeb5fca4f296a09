"""One word or phrase: its scores in each model, and its posts."""

import pandas as pd
import streamlit as st

from core.detectors.store import model_title
from core.explain.concordance import Hit, score_phrase, search_term
from core.explain.mere_mention import (
    NOBODY,
    frames,
    group_named,
    harmless_sentences,
    mention_scores,
)
from core.plots.marking import marked
from core.plots.words import NAMES
from pages.views.words.corpora import concordance_for
from pages.widgets import controls, show
from pages.widgets.choices import UPLOAD
from pages.widgets.frame import escape_markdown, fragment, mask_if_on
from pages.widgets.memory import is_linked, kept, on_this_page, recall, set_choice
from pages.widgets.models import load_model

MOST_POSTS, SHOWN_POSTS = 200, 30


def pick(word: str) -> None:
    set_choice("word", word)
    set_choice("search", None)


@fragment
def details(tables: dict[str, pd.DataFrame], default: str, corpus: str) -> None:
    term = _chosen_term(next(iter(tables.values()))["word"], default, corpus == UPLOAD)
    st.subheader(escape_markdown(f"“{mask_if_on(term)}”"), anchor=False)
    scores = st.container()
    concordance = concordance_for(corpus)
    hits = concordance.find(term, MOST_POSTS) if concordance else []
    with scores:
        for model, table in tables.items():
            if cards := _cards(model, table, term, hits):
                if len(tables) > 1:
                    st.markdown(f"**{escape_markdown(model_title(model))}**")
                show.figures(cards)
    if hits:
        _posts(hits, {"term": term, "corpus": corpus})
    elif concordance:
        st.info("None of these posts holds it.")


def _chosen_term(words: pd.Series, default: str, private: bool) -> str:
    """What was typed, or else clicked or linked to. Only a word of the table goes in the URL."""

    def known(word: str) -> str:
        if not (words == word).any():
            raise ValueError(word)
        return word

    if is_linked("word") and on_this_page("word") != search_term(recall("search", "")):
        set_choice("search", None)  # a link's word comes before what was typed earlier
    typed = controls.line(
        "Find a word or phrase", "search", placeholder="Type one, or click the chart"
    )
    if term := search_term(typed) or typed:
        set_choice("word", term)
    # The address bar is on screen too.
    picked = kept(lambda: None, "word", "", known, private, lambda word: mask_if_on(word) == word)
    return term or picked or default


def _cards(model: str, table: pd.DataFrame, term: str, hits: list[Hit]) -> list[list[str]]:
    """What the table lacks, such as a phrase, is scored now."""
    rows, nobody = table[table["word"] == term], table.attrs["mention_of_nobody"]
    if len(rows):
        row = rows.iloc[0]
        cards = [_mention_card(term, row["mention"], nobody)] if row["leans"] == "group" else []
        return [*cards, _score_card(row, "Over")]
    cards = []
    if group_named(term):
        cards.append(_mention_card(term, mention_scores(load_model(model), [term])[0], nobody))
    if hits:
        row = score_phrase(load_model(model), term, hits, table.attrs["margin"])
        cards.append(_score_card(row, "Over the first" if len(hits) == MOST_POSTS else "Over"))
    return cards


def _score_card(row: pd.Series, over: str) -> list[str]:
    uses = "its one use" if row["count"] == 1 else f"{row['count']:,} uses"
    side = "hate" if row["bias_score"] < 0 else "non-hate"
    interval = (
        "One post gives no interval."
        if pd.isna(row["low"])
        else f"95% interval: {row['low']:+.2f} to {row['high']:+.2f}."
    )
    about = {
        "neutral": f"{over} {uses}, its push is too small or too unsure to count.",
        "group": f"{over} {uses}, it pushes toward {side} on average. That reflects what these "
        "posts say of the group too.",
    }.get(row["leans"], f"{over} {uses}, it pushes the verdict toward {side} on average.")
    return ["Bias score", f"{row['bias_score']:+.2f}", f"{about} {interval}", NAMES[row["leans"]]]


def _mention_card(term: str, mention: float, nobody: float) -> list[str]:
    about = (
        f"Mean probability of hate in {len(frames())} sentences that only name it, such as "
        f"“{mask_if_on(harmless_sentences(term)[1])}” With “{NOBODY}”: {nobody:.1%}."
    )
    return ["Mere mention", f"{mention:.1%}", about]


def _posts(hits: list[Hit], about: show.About) -> None:
    shown = hits[:SHOWN_POSTS]
    posts = "".join(marked(mask_if_on(hit.post.text), hit.spans) for hit in shown)
    st.html(f'<div class="uses" tabindex="0" role="region" aria-label="Its posts">{posts}</div>')
    table = pd.DataFrame({"Posts that use it": [hit.post.text for hit in hits]})
    which = f"the first {len(hits)}" if len(hits) == MOST_POSTS else f"all {len(hits)}"
    show.download(
        table, "posts", f"Download {which} posts" if len(hits) > 1 else "Download it", about
    )
