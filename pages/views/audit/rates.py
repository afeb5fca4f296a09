"""An audit's result at a glance: each group's error rates, and the figures that sum them up."""

from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Place

from core.evaluation.titles import ERROR_TITLES, variant_title
from core.fairness.audit import Audit
from core.fairness.rates import precision_at
from core.plots.audit import error_rates
from core.plots.report import audit_report
from core.text.mask import mask
from pages.widgets import show
from pages.widgets.charts import Point, chart, figure_files
from pages.widgets.frame import escape_markdown, mask_if_on
from pages.widgets.memory import set_choice

TALLEST = 800  # pixels of a chart; the rest is scrolled


def headline(result: Audit, compared: list[str], prevalence: float) -> None:
    rows = result.variants.set_index("variant").loc[compared].to_dict("records")
    if len(compared) > 1:
        st.caption(escape_markdown(" → ".join(map(variant_title, compared))))
    figures = {
        "Gaps in false flags": (
            [row["fped"] for row in rows],
            ".2f",
            "All groups' gaps, added up (FPED). 0 is fair.",
        ),
        "Gaps in missed hate": (
            [row["fned"] for row in rows],
            ".2f",
            "All groups' gaps, added up (FNED). 0 is fair.",
        ),
        "Flags that are right": (
            [precision_at(prevalence, row["fpr"], row["fnr"]) for row in rows],
            ".0%",
            f"The precision, if {100 * prevalence:g}% of all posts are hate.",
        ),
    }
    if "flip_rate" in result.variants:
        figures["Verdicts that flip"] = (
            [row["flip_rate"] for row in rows],
            ".1%",
            f"When the group named is swapped, over {rows[0]['flip_posts']:,} posts. 0 is fair.",
        )
    show.figures(
        (
            label,
            " → ".join("n/a" if pd.isna(value) else format(value, form) for value in values),
            meaning,
        )
        for label, (values, form, meaning) in figures.items()
    )


def scrolled(figure: go.Figure) -> Place:
    if figure.layout.height <= TALLEST:
        return st.container()
    st.caption(f"Scroll the chart for all {len(figure.layout.yaxis.tickvals):,} groups.")
    return st.container(height=TALLEST, border=False)


def bars(result: Audit, outcome: str) -> None:
    def on_click(point: Point) -> None:
        choices = {
            "detail": "Posts",
            "error": outcome,
            "group": result.data.groups[point["customdata"]],
            "erring": result.data.variants[point["curve"]],
        }
        for key, value in choices.items():
            set_choice(key, value)

    st.subheader(title := ERROR_TITLES[outcome], anchor=False)
    if result.groups[f"{outcome}r"].isna().all():
        st.caption("No such post has a group in this data.")
        return
    with scrolled(figure := error_rates(result, outcome, mask_if_on)):
        chart(figure, f"rates-{outcome}", f"{title}, by group", on_click)


def downloads(result: Audit) -> None:
    fold = st.popover("Download", icon=":material/download:", key="saving", on_change="rerun")
    if not fold.open:  # its buttons would be drawn again at each move of a slider
        return
    with fold:
        show.file("The report, as one web page", lambda: audit_report(result), "audit.html")
        for outcome, title in ERROR_TITLES.items():
            if result.groups[f"{outcome}r"].notna().any():
                st.caption(f"The chart “{title}”, for a paper")
                figure_files(partial(_titled, result, outcome), f"rates-{outcome}")


def _titled(result: Audit, outcome: str) -> go.Figure:
    return error_rates(result, outcome, mask).update_xaxes(title=ERROR_TITLES[outcome])
