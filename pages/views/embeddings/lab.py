"""The views of an embedding before and after debiasing."""

from collections.abc import Iterable

import pandas as pd
import streamlit as st

from core.bias.metrics import METRICS, drivers
from core.bias.sun import sun_table
from core.bias.variant import EmbeddingVariant
from core.embeddings.catalogue import embedding_title
from core.evaluation.titles import heading
from core.plots import embeddings as plots
from pages.widgets import controls, embeddings, show
from pages.widgets.charts import chart
from pages.widgets.choices import explained
from pages.widgets.visitors import current_workspace


def pick_metric(label: str, key: str, names: Iterable[str]) -> str:
    """Among those that apply."""
    titles = {name: METRICS[name].label for name in names}
    default = "ba_contrast" if "ba_contrast" in titles else controls.FIRST
    tip = explained((METRICS[name].label, METRICS[name].meaning) for name in titles)
    return controls.select(label, titles, key, default, width=200, help=tip)


def direction(variant: EmbeddingVariant, protocol: str) -> None:
    places, words = embeddings.moved(variant, protocol), embeddings.word_list(variant)
    chart(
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
        numbers = {
            name: st.column_config.NumberColumn(heading(name), format="%.4f")
            for name in ("before", "after", "low", "high")
        }
        show.table(table, "bias", True, variant.options | {"protocol": protocol}, headings=numbers)
        st.caption(
            "The 95% interval is that of the value after debiasing. It shows how much the value "
            "depends on which words are in the list. Only WEAT has a p."
        )
    with right:
        metric = pick_metric("Which words drive", "driven", change.index)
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
            chart(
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
        st.caption(f"Sun's Table 1, as published for {embedding_title(name)}.{tested}")
        about = {"source": f"Sun et al., Table 1, for {name}"}
        show.table(table, "sun-table-1", about=about)
    with right:
        st.markdown(
            "Our BA is the paper's printed formula, which does not give its table. Our soft "
            "debiasing solves the paper's stated problem exactly, which its code does not, so "
            "those rows differ too. To measure as the paper does, switch on **The paper's "
            "protocol** under Expert settings."
        )
