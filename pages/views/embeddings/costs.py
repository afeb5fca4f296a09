"""What debiasing costs, and every method's bias against its quality."""

import pandas as pd
import streamlit as st

import core
from core.bias.costs import SIMILARITY
from core.bias.metrics import METRICS
from core.bias.variant import EmbeddingVariant
from core.bias.wordlists import WordList
from core.embeddings.embedding import Embedding
from core.evaluation.titles import heading
from core.plots import embeddings as plots
from pages.views.embeddings.lab import pick_metric
from pages.widgets import controls, embeddings, show
from pages.widgets.charts import chart
from pages.widgets.frame import showing_errors
from pages.widgets.visitors import current_workspace

QUALITY = {name: heading(name) for name in SIMILARITY}


@st.cache_resource(
    max_entries=16, show_spinner="Trying every method…", hash_funcs=embeddings.BY_CONTENT
)
def _compared(
    vectors: Embedding, words: WordList, k: int, frequent: int, protocol: str
) -> pd.DataFrame:
    return core.compare_methods(
        vectors, words, k, frequent, protocol=protocol, workspace=current_workspace()
    )


def costs(variant: EmbeddingVariant, protocol: str) -> None:
    vectors, words = embeddings.original(variant.embedding), embeddings.word_list(variant)
    with showing_errors():  # the other methods may apply where this one does not
        _cards(variant, protocol, len(words.roles))
    table = _compared(vectors, words, variant.k, variant.frequent, protocol)
    known = table.dropna(axis=1, how="all")
    subject = {"embedding": variant.embedding, "bias": variant.bias, "protocol": protocol}
    if qualities := {name: title for name, title in QUALITY.items() if name in known}:
        _trade_off(known, qualities)
        show.download(table, "methods", about=subject)
    else:
        st.markdown("Quality cannot be measured here, so this is each method's bias alone.")
        show.table(table, "methods", about=subject)
    if notes := table.attrs["notes"]:
        show.source(notes)


def _cards(variant: EmbeddingVariant, protocol: str, groups: int) -> None:
    before, after = (embeddings.costs_of(each, protocol) for each in (variant.original, variant))
    meanings = dict.fromkeys(QUALITY, "Agreement with people on which words are alike. 1 is best.")
    meanings["probe"] = (
        f"How often a probe still tells which group a word leaned to. Chance is {1 / groups:.2f}."
    )
    show.figures(
        (heading(name), "n/a", "This embedding has too few of the words that it needs.")
        if after[name] is None
        else (heading(name), f"{before[name]:.3f} → {after[name]:.3f}", meaning)
        for name, meaning in meanings.items()
    )


def _trade_off(table: pd.DataFrame, qualities: dict[str, str]) -> None:
    with st.container(horizontal=True, gap="medium"):
        name = pick_metric("Measure of bias", "traded", [m for m in METRICS if m in table])
        quality = controls.segments("Measure of quality", qualities, "quality")
    metric = METRICS[name]
    figure = plots.trade_off(table, name, metric.fair, quality, (metric.label, qualities[quality]))
    chart(figure, "trade-off", "Bias against quality for every method")
    st.caption(
        "Top left is best. The line is soft debiasing as λ grows. Random shows how far a metric "
        "moves with no debiasing at all."
    )
