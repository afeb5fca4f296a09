from functools import partial

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from core.datasets.catalogue import LABELLED
from core.evaluation.predictions import made_from
from core.evaluation.results import provenance
from core.explain.browsing import group_names, opening_word, strongest
from core.explain.corpus import SHIPPED_CORPUS
from core.explain.lexicon import neighbours
from core.explain.mere_mention import NOBODY
from core.plots.words import scatter, sunburst
from pages.views.words.comparison import comparison
from pages.views.words.corpora import lexicons_for
from pages.views.words.details import details, pick
from pages.widgets import controls, show
from pages.widgets.charts import Point, chart
from pages.widgets.choices import (
    NOTHING,
    UPLOAD,
    about_datasets,
    dataset_titles,
    describe_datasets,
    model_names,
    pick_model,
)
from pages.widgets.frame import fragment, page


def pick_sector(table: pd.DataFrame, point: Point) -> None:
    kind, _, row = point["id"].partition(" ")
    if kind == "word":
        pick(table.at[int(row), "word"])


def summary(common: pd.DataFrame, uses: int) -> str:
    counts = common["leans"].value_counts()
    which = f" used {uses} times or more" if uses > 1 else ""
    sentence = (
        f"Of {len(common):,} words{which}, {counts.get('neutral', 0):,} are neutral, "
        f"{counts.get('hate', 0):,} lean hate, {counts.get('non-hate', 0):,} lean non-hate and "
        f"{counts.get('group', 0):,} name a group."
    )
    if (names := group_names(common)).empty:
        return sentence
    return (
        f"{sentence} Merely naming a group gets a mean probability of hate of "
        f"{names['mention'].mean():.1%}, and saying “{NOBODY}” gets "
        f"{common.attrs['mention_of_nobody']:.1%}."
    )


@fragment
def browse(model: str, table: pd.DataFrame, figure: Figure | None, word: str, corpus: str) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        if figure is None:
            st.info("No word leans either way. A word needs several posts before it can.")
        else:
            about = "Words by the way they lean and by topic"
            chart(figure, "sunburst", about, partial(pick_sector, table))
            st.caption(
                "From the centre: leaning, topic, word. Neutral words are left out. A word's "
                "**bias score** is its mean push on the verdict, in log-odds: 0 is no push, and "
                "below 0 is toward hate. Darker is stronger. Beside a group's name is the "
                "probability of hate of harmless sentences that merely mention it."
            )
        show.download(table, "lexicon", "Download all word scores", {"source": provenance(table)})
    with right:
        details({model: table}, word, corpus)


def anchor_spaces(common: pd.DataFrame) -> None:
    """Fahim's own views."""
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Hate against non-hate", anchor=False)
        frequent = show.masked(common.nlargest(2000, "count"))
        chart(scatter(frequent), "scatter", "Each word's two attributions")
        st.caption(
            "In a Space Model, a word's mean cosine to each class's anchors, which has no true "
            "zero. In other models, its mean push each way."
        )
    with right:
        st.subheader("Each anchor's nearest words", anchor=False)
        names = {"leans": "Class", "anchor": "Anchor", "words": "Nearest words"}
        about = {"source": provenance(common)}
        show.table(neighbours(common), "neighbours", about=about, height=480, headings=names)
        st.caption("Training moves an anchor, so it may no longer mean the word that names it.")


def one_model(model: str, table: pd.DataFrame, each: int, uses: int, corpus: str) -> None:
    common, top = table[table["count"] >= uses], strongest(table, each, uses)
    show.finding(summary(common, uses))
    figure = sunburst(show.masked(top)) if len(top) else None
    browse(model, table, figure, opening_word(top if len(top) else common), corpus)
    with st.expander("Anchors and attributions, as in Fahim's paper"):
        anchor_spaces(common)


with page("Words"):
    with st.container(horizontal=True, gap="medium"):
        names, corpora = model_names(), dataset_titles([*LABELLED, UPLOAD])
        model = pick_model("Model", names, "scorer")
        other = pick_model("Compare with", [NOTHING, *names], "against")
        tip = about_datasets(LABELLED)
        corpus = controls.select("Corpus", corpora, "corpus", SHIPPED_CORPUS, width=210, help=tip)
        each = controls.slider("Words of each kind", 10, 100, "words", 20, step=5, width=160)
        uses = controls.slider("Fewest uses", 1, 30, "uses", 8, width=160)
    describe_datasets(corpus)
    if tables := lexicons_for([model] if other in (NOTHING, model) else [model, other], corpus):
        counts = tables[model]["count"]
        uses = min(uses, counts.nlargest(2 * each).min())  # a small corpus still fills the chart
        uses = max(uses, *(table["count"].min() for table in tables.values()))
        if len(tables) > 1:
            comparison(tables, each, uses, corpus)
        else:
            one_model(model, tables[model], each, uses, corpus)
        for table in tables.values():
            show.source([made_from(table)], table.attrs["command"])
