"""What methods and remedies do to a gap: in words, in charts and as a table."""

import pandas as pd
import streamlit as st

from core.fairness.trade_offs import judgements
from core.plots.audit import ERROR_TITLES
from core.plots.trade_offs import both_groups, gap_against_quality
from core.study.findings import flips_sentence
from core.study.saved import Study
from pages.widgets import show
from pages.widgets.frame import escape_markdown, mask_if_on


def show_trade_offs(table: pd.DataFrame, key: str, about: show.About) -> None:
    sentences = judgements(table)
    outcome = st.segmented_control(
        "Kind of error",
        list(sentences),
        default=next(iter(sentences)),
        required=True,
        format_func=ERROR_TITLES.__getitem__,
        key=f"{key} error",
        label_visibility="collapsed",
    )
    rows = table[table["outcome"] == outcome]
    show.finding(mask_if_on(sentences[str(outcome)]))
    left, right = st.columns(2, gap="large")
    with left:
        show.paper_chart(gap_against_quality(rows), f"{key}-quality", "The gap against macro-F1")
        st.caption("High and near the dashes is best. Lines are 95% intervals of the gap.")
    with right:
        show.paper_chart(both_groups(rows, mask_if_on), f"{key}-groups", "Both groups' rates")
        st.caption("A gap can close because the worse-off group gains, or because the other loses.")
    with st.container(horizontal=True):
        show.download(table, key, "Download the comparison", about)
        show.latex(table, key, about)


def show_series(study: Study, rows: pd.DataFrame) -> None:
    """One data set, model and grouping of a study."""
    config = study.record["config"]
    seeds, evened = len(config["seeds"]), ""
    if config.get("remedies") and (by := config["by"][:1]) not in ([], [rows["by"].iloc[0]]):
        evened = f"The remedies evened out the groups by '{by[0]}'. "
    show_trade_offs(rows, "remedies", {"study": study.record["title"], "seeds": seeds})
    st.caption(
        escape_markdown(
            f"Every model is judged where it catches {rows['recall'].iloc[0]:.0%} of the hate, "
            f"since one that flags less always looks fairer. Seeds: {seeds}. "
            f"{evened}{flips_sentence(study, rows)}"
        )
    )
