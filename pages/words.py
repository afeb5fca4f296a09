import pandas as pd
import streamlit as st

from core.datasets.catalogue import LABELLED, SOURCES
from core.datasets.dataset import Corpus, is_on_disk, load_corpus
from core.explain.corpus import (
    SHIPPED_CORPUS,
    Scores,
    keep_scores,
    score_corpus,
    stored_scores,
    word_index,
)
from core.explain.lexicon import keys, neighbours, strongest
from core.plots.words import scatter, sunburst
from pages.widgets import loaded, show
from pages.widgets.choices import IN_URL, model_label, model_names
from pages.widgets.frame import OWNER, page, plain, progress_bar, shown


@st.cache_resource(max_entries=4, show_spinner="Reading the posts…")
def indexed(name: str) -> tuple[Corpus, dict[str, list[int]]]:
    corpus = load_corpus(name)
    return corpus, word_index(corpus.texts)


def offer_download(name: str, why: str) -> None:
    source = SOURCES[name]
    st.caption(f"{why} They come from {source.credit} ({source.licence}).")
    if st.button(f"Get {name}", icon=":material/cloud_download:", disabled=not OWNER):
        with progress_bar() as progress:
            load_corpus(name, progress=progress)
        st.rerun()


def scores_for(model: str, name: str) -> Scores | None:
    if scores := stored_scores(model, name):
        return scores
    if not is_on_disk(name):
        offer_download(name, "These posts are not on this machine yet.")
        return None
    with progress_bar() as progress:
        keep_scores(
            score_corpus(loaded.detector(model), indexed(name)[0], progress=progress), model, name
        )
    return stored_scores(model, name)


def pick_sector(table: pd.DataFrame) -> None:
    for point in st.session_state["chart sunburst"].selection.points:
        kind, _, row = point["id"].partition(" ")
        if kind == "word":
            st.session_state.update(word=table.at[int(row), "word"], search="")


def details(table: pd.DataFrame, default: str, name: str) -> None:
    search = st.text_input(
        "Find a word",
        key="search",
        placeholder="Type one, or click the outer ring",
        icon=":material/search:",
    )
    word = next(filter(None, keys(search)), search.strip()) or st.session_state.get("word", default)
    rows = table[table["word"] == word]
    st.subheader(plain(f"“{shown(word)}”"), anchor=False)
    if rows.empty:
        st.info("This word is too rare in these posts to have a score.")
        return
    row = rows.iloc[0]
    with st.container(horizontal=True):
        st.metric("Bias score", f"{row['bias_score']:+.3f}")
        st.metric("Hate", f"{row['hate']:.3f}")
        st.metric("Non-hate", f"{row['non_hate']:.3f}")
    st.markdown(
        f"Over {row['count']:,} uses it leans **{row['leans']}**, nearest the anchor "
        f"“{plain(shown(row['anchor']))}”."
    )
    if not is_on_disk(name):
        offer_download(name, "The posts behind these scores are not on this machine.")
        return
    corpus, index = indexed(name)
    posts = pd.DataFrame(
        {"Posts that use it": [corpus.texts[i] for i in index.get(word, [])[:200]]}
    )
    show.table(posts, "posts", height=290, row_height=64)


with page("Words"):
    with st.container(horizontal=True, gap="medium"):
        model = st.selectbox(
            "Model",
            model_names(variants=True),
            format_func=model_label,
            key="scorer",
            width=260,
            **IN_URL,
        )
        name = st.selectbox(
            "Corpus", LABELLED, LABELLED.index(SHIPPED_CORPUS), key="corpus", width=240, **IN_URL
        )
        each = st.slider("Words a class", 10, 100, 30, 5, key="words", width=200, **IN_URL)
        uses = st.slider("Fewest uses", 1, 30, 8, key="uses", width=200, **IN_URL)
    if scores := scores_for(model, name):
        table = scores.table
        uses = min(uses, table["count"].max())
        top = strongest(table, each, uses)
        left, right = st.columns([3, 2], gap="large")
        with left:
            show.chart(
                sunburst(show.masked(top)),
                "sunburst",
                "Words by class and nearest anchor",
                on_select=lambda: pick_sector(table),
                selection_mode="points",
            )
            st.caption(
                "From the centre: class, nearest anchor, word. A word's **bias score** is its "
                "mean non-hate attribution less its mean hate attribution, so below 0 leans hate. "
                "Wider is stronger within a class."
            )
        with right:
            details(table, top.sort_values("bias_score")["word"].iloc[0], name)

        left, right = st.columns([3, 2], gap="large")
        with left:
            st.subheader("Hate against non-hate", anchor=False)
            common = table[table["count"] >= uses].nlargest(2000, "count")
            show.chart(scatter(show.masked(common)), "scatter", "Each word's two attributions")
            show.download(table, "lexicon", "Download all word scores")
        with right:
            st.subheader("Each anchor's nearest words", anchor=False)
            show.table(
                neighbours(table, min_count=uses),
                "neighbours",
                height=520,
                column_config={"leans": "Class", "anchor": "Anchor", "words": "Nearest words"},
            )
        about = table.attrs
        origin = "Shipped with hatelens" if scores.shipped else "Computed on this machine"
        st.caption(
            f"{origin}, from {plain(about['data'])}, by {plain(about['credit'])}. Command: "
            f"{plain(about['command'])}"
        )
