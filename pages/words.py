import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from core.datasets.catalogue import LABELLED
from core.evaluation.results import provenance
from core.explain.corpus import SHIPPED_CORPUS
from core.explain.lexicon import neighbours, strongest, word_keys
from core.plots.words import scatter, sunburst
from pages.views.words.corpora import posts_with, scores_for
from pages.widgets import show
from pages.widgets.choices import IN_URL, UPLOAD, model_label, model_names
from pages.widgets.frame import escape_markdown, fragment, mask_if_on, page


def pick_sector(table: pd.DataFrame) -> None:
    for point in st.session_state["chart sunburst"].selection.points:
        kind, _, row = point["id"].partition(" ")
        if kind == "word":
            st.session_state.update(word=table.at[int(row), "word"], search="")


@fragment
def details(table: pd.DataFrame, default: str, corpus: str) -> None:
    search = st.text_input(
        "Find a word", key="search", placeholder="Type one, or click the outer ring"
    )
    clicked: str = st.session_state.get("word", "")
    word = next(filter(None, word_keys(search)), search.strip())
    word = word or (clicked if (table["word"] == clicked).any() else default)
    rows = table[table["word"] == word]
    st.subheader(escape_markdown(f"“{mask_if_on(word)}”"), anchor=False)
    if rows.empty:
        st.info("This word is too rare in these posts to have a score.")
        return
    row = rows.iloc[0]
    about = (
        f"Its mean attribution over {row['count']:,} uses is {row['hate']:.3f} to hate and "
        f"{row['non_hate']:.3f} to non-hate. Its nearest anchor is “{mask_if_on(row['anchor'])}”."
    )
    show.figures([("Bias score", f"{row['bias_score']:+.3f}", about, f"leans {row['leans']}")])
    if posts := posts_with(word, corpus):
        show.table(pd.DataFrame({"Posts that use it": posts}), "posts", height=290, row_height=64)


@fragment
def browse(table: pd.DataFrame, figure: Figure, default: str, corpus: str) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        show.chart(
            figure,
            "sunburst",
            "Words by class and nearest anchor",
            on_select=lambda: pick_sector(table),
        )
        st.caption(
            "From the centre: class, nearest anchor, word. A word's **bias score** is its mean "
            "non-hate attribution less its mean hate attribution, so below 0 leans hate. Wider "
            "is stronger within a class."
        )
    with right:
        details(table, default, corpus)


def overview(table: pd.DataFrame, uses: int) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Hate against non-hate", anchor=False)
        common = table[table["count"] >= uses].nlargest(2000, "count")
        show.chart(scatter(show.masked(common)), "scatter", "Each word's two attributions")
        show.download(table, "lexicon", "Download all word scores")
    with right:
        st.subheader("Each anchor's nearest words", anchor=False)
        names = {"leans": "Class", "anchor": "Anchor", "words": "Nearest words"}
        show.table(neighbours(table, min_count=uses), "neighbours", height=520, column_config=names)


with page("Words"):
    with st.container(horizontal=True, gap="medium"):
        models, corpora = model_names(variants=True), [*LABELLED, UPLOAD]
        model = st.selectbox("Model", models, format_func=model_label, key="scorer", **IN_URL)
        corpus = st.selectbox(
            "Corpus", corpora, corpora.index(SHIPPED_CORPUS), key="corpus", **IN_URL
        )
        each = st.slider("Words a class", 10, 100, 30, 5, key="words", **IN_URL)
        uses = st.slider("Fewest uses", 1, 30, 8, key="uses", **IN_URL)
    if (table := scores_for(model, corpus)) is not None:
        uses = min(uses, table["count"].nlargest(2 * each).min())  # a small corpus still fills it
        top = strongest(table, each, uses)
        browse(
            table, sunburst(show.masked(top)), top.sort_values("bias_score")["word"].iloc[0], corpus
        )
        overview(table, uses)
        st.caption(escape_markdown(provenance(table)))
