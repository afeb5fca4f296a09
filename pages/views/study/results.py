"""A study's findings, charts and tables."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Place

from core.bias.metrics import HEADLINE, METRICS
from core.datasets.titles import ON, dataset_title
from core.evaluation.results import SHIPPED_RESULTS
from core.plots.audit import fairness_against_errors
from core.study.findings import bias_and_quality, conclusion, figures_of, trade_offs_by_series
from core.study.report import html_report
from core.study.saved import Study
from core.study.tables import TABLES
from pages.widgets import controls, show
from pages.widgets.audits import with_posts
from pages.widgets.charts import paper_chart
from pages.widgets.choices import dataset_titles, describe_datasets
from pages.widgets.frame import escape_markdown, fragment, plain_message
from pages.widgets.glossary import defined
from pages.widgets.trade_offs import show_series


def results(study: Study, choices: Place) -> None:
    if study.shortfall:
        title = f"This study is incomplete. {study.shortfall}"
        with st.expander(title, True, icon=":material/warning:"):
            for what, why in study.skipped.items():
                st.markdown(plain_message(f"{what.rstrip(',')}: {why}"))
    if series := trade_offs_by_series(study):
        with choices:
            title = controls.select("Tested on", list(series), "series", width=400)
        show_series(study, series[title])
    else:
        show.finding(conclusion(study))
    if {"table-2", "table-3"} & set(study.tables) and not series:
        left, right = st.columns([3, 2], gap="large")
        with left:
            _gaps(study)
        if "table-1" in study.tables:
            with right:
                _bias_against_quality(study)
    _tables(study)
    credits = study.record.get("credits", {})
    describe_datasets(*credits)
    origin = "Shipped with hatelens" if is_shipped(study) else "Run on this machine"
    credited = [f"{dataset_title(name)} is by {credit}." for name, credit in credits.items()]
    show.source([*study.notes, f"{origin}.", *credited], study.record["command"])


def is_shipped(study: Study) -> bool:
    return study.folder.parent == SHIPPED_RESULTS


def _gaps(study: Study) -> None:
    plots = {
        title: figure
        for name in ("table-3", "table-2")
        if name in study.tables
        for title, figure in figures_of(study, name).items()
    }
    st.subheader("Did the gaps between groups change?", anchor=False)
    if not plots:
        st.caption("No group had enough posts and errors to tell.")
        return
    title = controls.select("Gap", list(plots), "gap")
    paper_chart(plots[title], "gaps", title)
    st.caption(
        "Each mark is how far a method moved a group's errors, relative to the reference group's. "
        "Lines are 95% intervals over posts and seeds. A solid mark is clear, and a hollow one "
        "could be chance.",
        help=defined("Reference group", "Log-odds", "Clear"),
    )


def _bias_against_quality(study: Study) -> None:
    st.subheader("Is a fairer embedding a better one?", anchor=False)
    with st.container(horizontal=True):
        titles = dataset_titles(study.table["dataset"].unique())
        dataset = controls.select("Data", titles, "studied")
        biases = {name: name.capitalize() for name in study.tables["table-1"]["bias"]}
        bias = controls.select("Bias", biases, "removed")
        titles = {name: METRICS[name].label for name in HEADLINE}
        tip = defined(*titles.values())
        metric = controls.select("Metric", titles, "metric", "ba_contrast", help=tip)
    label = f"{METRICS[metric].label} ({METRICS[metric].fair} is fair)"
    figure = fairness_against_errors(bias_and_quality(study, dataset, bias), metric, label)
    paper_chart(figure, "quality", "Bias against macro-F1")
    st.caption(
        "Left to right is the embedding's bias. Higher is a better detector. Lines are the "
        "standard deviation over seeds."
    )


@fragment
def _tables(study: Study) -> None:
    names = sorted(study.tables, key=lambda name: name == "results" and "table-1" in study.tables)
    name = controls.select("Table", {name: TABLES[name][0] for name in names}, "table", width=360)
    table = study.tables[name]
    st.caption(escape_markdown(TABLES[name][1]))
    if name == "table-6" and not study.record["config"]["quote_posts"]:
        titles = dataset_titles(table["dataset"].unique())
        dataset = controls.select("Posts from", titles, "quoted", width=260)
        table = table[table["dataset"] == dataset]
        table = posts if (posts := with_posts(table, dataset.split(ON)[-1])) is not None else table
    show.table(table, name, True, {"study": study.record["title"], "table": TABLES[name][0]})
    show.file("The whole report", lambda: html_report(study), "report.html")
