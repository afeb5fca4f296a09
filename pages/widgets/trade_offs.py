"""What methods and remedies do to a gap: in words, in charts and as a table."""

import pandas as pd
import streamlit as st

from core.datasets.titles import by_grouping
from core.evaluation.titles import ERROR_TITLES
from core.fairness.trade_offs import judgements
from core.plots.trade_offs import both_groups, gap_against_quality
from core.study.findings import flips_sentence
from core.study.saved import Study
from pages.widgets import controls, show
from pages.widgets.charts import paper_chart
from pages.widgets.frame import escape_markdown, mask_if_on


def show_trade_offs(table: pd.DataFrame, key: str, about: show.About) -> None:
    sentences = judgements(table)
    titles = {outcome: ERROR_TITLES[outcome] for outcome in sentences}
    outcome = controls.segments("Kind of error", titles, key, label_visibility="collapsed")
    rows = table[table["outcome"] == outcome]
    show.finding(mask_if_on(sentences[outcome]))
    left, right = st.columns(2, gap="large")
    with left:
        paper_chart(gap_against_quality(rows), f"{key}-quality", "The gap against macro-F1")
        st.caption(
            "Best is high up and near the dashes, where there is no gap. Lines are 95% intervals."
        )
    with right:
        paper_chart(both_groups(rows, mask_if_on), f"{key}-groups", "Both groups' rates")
        st.caption("A gap can close because the worse-off group gains, or because the other loses.")
    with st.container(horizontal=True):
        show.download(table, key, "Download the comparison", about)
        show.latex(table, key, about)


def show_series(study: Study, rows: pd.DataFrame) -> None:
    """One data set, model and grouping of a study."""
    config = study.record["config"]
    seeds, evened = len(config["seeds"]), ""
    if config.get("remedies") and (by := config["by"][:1]) not in ([], [rows["by"].iloc[0]]):
        evened = f"The remedies evened out the groups {by_grouping(by[0])}. "
    show_trade_offs(rows, "remedies", {"study": study.record["title"], "seeds": seeds})
    st.caption(
        escape_markdown(
            f"Every model is judged where it catches {rows['recall'].iloc[0]:.0%} of the hate, "
            f"since one that flags less always looks fairer. Training runs of each: {seeds}. "
            f"{evened}{flips_sentence(study, rows)}"
        )
    )
