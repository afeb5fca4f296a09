"""The views of an embedding before and after debiasing."""

import pandas as pd
import streamlit as st

from core.bias.metrics import METRICS, drivers
from core.bias.movement import word_movement
from core.bias.sun import sun_table
from core.bias.variant import EmbeddingVariant
from core.bias.wordlists import WordList
from core.embeddings.embedding import Embedding
from core.plots import embeddings as plots
from pages.widgets import embeddings, show
from pages.widgets.choices import IN_URL
from pages.widgets.visitors import current_workspace


def before_and_after(
    variant: EmbeddingVariant, protocol: str
) -> tuple[Embedding, Embedding, WordList]:
    return (
        embeddings.original(variant.embedding),
        embeddings.debiased(variant, protocol),
        embeddings.word_list(variant),
    )


def pick_metric(label: str, default: str, key: str) -> str:
    names = list(METRICS)
    return st.selectbox(
        label,
        names,
        names.index(default),
        format_func=lambda m: METRICS[m].label,
        key=key,
        width=200,
        **IN_URL,
    )


def direction(variant: EmbeddingVariant, protocol: str) -> None:
    before, after, words = before_and_after(variant, protocol)
    places = word_movement(before, after, words, exact=protocol == "paper")
    show.chart(
        plots.movement(show.masked(places), list(words.roles)[-1]),
        "movement",
        "Identity and role words before and after debiasing",
    )
    st.caption(
        "Hollow marks are before, and solid ones after. In a fair embedding the roles sit on the "
        "zero line, and hard debiasing lets identity words keep their difference. **Why can MAC "
        "and BA get worse meanwhile?** They measure how *close* identity words are to roles, not "
        "how *unequally* close. BA contrast measures the inequality itself."
    )
    show.download(places, "positions", about=variant.options)


def all_metrics(variant: EmbeddingVariant, protocol: str) -> None:
    after = embeddings.measured(variant, tuple(METRICS), protocol).astype(float)
    change = embeddings.changed(variant, tuple(METRICS), protocol)
    table = pd.DataFrame(
        {
            "metric": [metric.label for metric in METRICS.values()],
            "before": change["before"],
            "after": after["value"],
            "low": after["low"],
            "high": after["high"],
            "p": after["p"],
            "fair": after["fair"].astype(int),
            "change": change["verdict"],
            "meaning": [metric.meaning for metric in METRICS.values()],
        },
        list(METRICS),
    )
    left, right = st.columns([3, 1], gap="medium")
    with left:
        number = st.column_config.NumberColumn(format="%.4f")
        numbers = dict.fromkeys(["before", "after", "low", "high"], number)
        show.table(
            table, "bias", True, variant.options | {"protocol": protocol}, column_config=numbers
        )
        st.caption(
            "Low to high is a 95% interval for the value after, from resampling the word list. p "
            "is WEAT's, by permutation. A change is judged by its own interval, with the same "
            "words before and after."
        )
    with right:
        metric = pick_metric("Which words drive", "ba_contrast", "driven")
        found = drivers(
            embeddings.debiased(variant, protocol),
            variant.bias,
            metric,
            protocol,
            current_workspace(),
        )
        if found.empty:
            st.caption("No word changes it.")
        else:
            show.chart(
                plots.drivers(show.masked(found)), "drivers", "The words that move the metric most"
            )


def published(variant: EmbeddingVariant, protocol: str) -> None:
    name, table = sun_table(variant.embedding, variant.bias)
    left, right = st.columns(2, gap="large")
    with left:
        tested = (
            ""
            if name == variant.embedding and len(table)
            else " The paper did not test your choice."
        )
        st.caption(f"Sun's Table 1, as published for {name}.{tested}")
        number = st.column_config.NumberColumn(format="%.3f")
        about = {"source": f"Sun et al., Table 1, for {name}"}
        show.table(
            table,
            "sun-table-1",
            about=about,
            column_config=dict.fromkeys(["MAC", "BA", "RNSA"], number),
        )
    with right:
        st.markdown(
            "Our BA is the paper's printed formula, which does not give its table. Our soft "
            "debiasing solves the paper's stated problem exactly, which its code does not, so "
            "those rows differ too. Switch on **The paper's protocol**, above, to measure as "
            "the paper does."
        )
