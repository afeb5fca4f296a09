"""What debiasing costs, and every method's bias against its quality."""

import pandas as pd
import streamlit as st

import core
from core.bias.metrics import METRICS
from core.bias.variant import EmbeddingVariant
from core.bias.wordlists import WordList
from core.plots import embeddings as plots
from pages.views.embeddings.lab import pick_metric
from pages.widgets import embeddings, show
from pages.widgets.choices import pick_one
from pages.widgets.visitors import current_workspace

QUALITY = {"simlex": "SimLex-999", "wordsim": "WordSim-353"}


@st.cache_resource(
    max_entries=16, show_spinner="Trying every method…", hash_funcs=embeddings.BY_CONTENT
)
def _compared(
    embedding: str, words: WordList, k: int, frequent: int, protocol: str
) -> pd.DataFrame:
    return core.compare_methods(
        embeddings.original(embedding),
        words,
        k,
        frequent,
        protocol=protocol,
        workspace=current_workspace(),
    )


def costs(variant: EmbeddingVariant, protocol: str) -> None:
    words = embeddings.word_list(variant)
    before, after = (
        embeddings.costs_of(variant.original, protocol),
        embeddings.costs_of(variant, protocol),
    )
    chance = (
        "How often a probe still tells which group a word leaned to. Chance is "
        f"{1 / len(words.roles):.2f}."
    )
    about = {
        name: (label, "Agreement with people on which words are alike. Higher is better.")
        for name, label in QUALITY.items()
    }
    show.figures(
        (
            label,
            "n/a" if after[name] is None else f"{before[name]:.3f} → {after[name]:.3f}",
            meaning,
        )
        for name, (label, meaning) in (about | {"probe": ("Still recoverable", chance)}).items()
    )
    with st.container(horizontal=True, gap="medium"):
        metric = pick_metric("Bias, by", "ba_contrast", "traded")
        quality = pick_one("Quality, by", list(QUALITY), "quality", format_func=QUALITY.get)
    table = _compared(variant.embedding, words, variant.k, variant.frequent, protocol)
    chosen = METRICS[metric]
    show.chart(
        plots.trade_off(table, metric, chosen.fair, quality, (chosen.label, QUALITY[quality])),
        "trade-off",
        "Bias against quality for every method",
    )
    st.caption(
        "Top left is best. The line is soft debiasing as λ grows. Random shows how far a metric "
        "moves with no debiasing at all."
    )
    subject = {"embedding": variant.embedding, "bias": variant.bias, "protocol": protocol}
    show.download(table, "methods", about=subject)
