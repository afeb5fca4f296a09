from contextlib import nullcontext
from pathlib import Path

import pandas as pd
import streamlit as st

import core
from core.bias.metrics import METRICS, missing_words
from core.bias.movement import word_movement
from core.bias.sun import sun_table
from core.bias.wordlists import load_word_list
from core.embeddings.embedding import Embedding
from core.plots.embeddings import movement
from pages.widgets import show
from pages.widgets.choices import IN_URL, Variant, is_ready, pick_variant
from pages.widgets.frame import OWNER, mendable, page, plain, progress_bar
from pages.widgets.loaded import on_disk


@st.cache_resource(max_entries=64, show_spinner="Measuring…")
def measured(variant: Variant, protocol: str) -> tuple[Embedding, pd.Series]:
    vectors = core.load_embedding(variant.embedding)
    vectors = core.debias(
        vectors, variant.bias, variant.debias, variant.k, variant.strength, protocol
    )
    return vectors, core.measure_bias(vectors, variant.bias, protocol)["value"]


def metric_cards(before: pd.Series, after: pd.Series, debiased: bool) -> None:
    for column, (name, metric) in zip(
        st.columns(len(METRICS), border=True), METRICS.items(), strict=True
    ):
        old, new = before[name], after[name]
        if new is None:
            column.metric(metric.label, "n/a")
            column.caption("It needs two groups, and English sentiment words.")
            continue
        gain = abs(old - metric.fair) - abs(new - metric.fair)
        word, colour = (
            ("no change", "gray")
            if abs(gain) < 5e-4
            else ("fairer", "green")
            if gain > 0
            else ("less fair", "red")
        )
        value = f"{old:z.3f} → {new:z.3f}" if debiased else f"{old:z.3f}"
        column.metric(metric.label, value, word if debiased else None, colour, delta_arrow="off")  # type: ignore[arg-type]
        column.caption(f"{metric.meaning} **{metric.fair} is fair.**")


def own_file() -> None:
    upload = st.file_uploader("A word2vec or GloVe file: text or binary, plain or gzipped")
    path = st.text_input("Or, for a large one, its path on this machine").strip()
    if st.button("Add embedding", disabled=not (upload or path)):
        with (
            mendable(),
            progress_bar() as progress,
            on_disk(upload) if upload else nullcontext(Path(path)) as file,
        ):
            st.session_state["added"] = core.load_embedding(file, progress).name
            st.rerun()


def results(variant: Variant, protocol: str) -> None:
    original, before = measured(Variant(variant.embedding, variant.bias, "none", 1, 0), protocol)
    changed, after = measured(variant, protocol)
    metric_cards(before, after, variant.debias != "none")
    if lacking := missing_words(original, variant.bias, protocol):
        st.warning(f"Not in this embedding, so skipped: {plain(', '.join(lacking))}.")

    words = load_word_list(variant.bias)
    places = word_movement(original, changed, words, exact=protocol == "paper")
    st.subheader("Words on the bias direction", anchor=False)
    st.caption(
        "Hollow marks are before, and solid ones after. In a fair embedding the roles sit on the "
        "zero line, while identity words keep their difference."
    )
    show.chart(
        movement(places, list(words.roles)[-1]),
        "movement",
        "Identity and role words before and after debiasing",
    )
    with st.container(horizontal=True):
        show.download(
            pd.DataFrame({"before": before, "after": after}).reset_index(names="metric"),
            "bias",
            "Metrics",
        )
        show.download(places, "positions", "Word positions")


with page("Embeddings"):
    if added := st.session_state.pop("added", None):
        st.session_state["embedding"] = added
    variant = pick_variant()
    top = st.container()
    paper, lesson = st.columns(2, gap="large")
    with paper:
        name, table = sun_table(variant.embedding, variant.bias)
        st.subheader("Sun's Table 1", anchor=False)
        st.caption(
            f"As published, for {name}."
            + ("" if name == variant.embedding else " The paper did not test this embedding.")
        )
        number = st.column_config.NumberColumn(format="%.3f")
        show.table(table, "sun-table-1", column_config=dict.fromkeys(["MAC", "BA", "RNSA"], number))
        strict = st.toggle(
            "Follow the paper's protocol",
            key="paper",
            **IN_URL,
            help="Exact spellings, Hu and Liu's sentiment words (a small download), and hard "
            "debiasing of the role words only.",
        )
    with lesson:
        st.subheader("Why the metrics disagree", anchor=False)
        st.markdown(
            "MAC and BA measure how *close* identity words are to roles, not how *unequally* "
            "close. So debiasing can put every role midway between the groups, and still make "
            "both worse. **BA contrast** measures the inequality itself. Choose **random** to see "
            "how far each moves with no debiasing at all.\n\n"
            "Our BA is the paper's printed formula, which does not give its table. Our soft "
            "debiasing solves the paper's stated problem exactly, which its code does not, so "
            "those rows differ too."
        )
    if OWNER:
        with st.expander("Add your own embedding", icon=":material/upload:"):
            own_file()
    with top:
        if is_ready(variant.embedding):
            results(variant, "paper" if strict else "default")
