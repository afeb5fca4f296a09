import streamlit as st

from core.bias.metrics import HEADLINE, METRICS
from core.evaluation.results import SHIPPED_RESULTS
from core.plots.audit import fairness_against_errors
from core.study.data import ON
from core.study.findings import bias_and_quality, conclusion, figures_of, trade_offs_by_series
from core.study.report import html_report
from core.study.saved import RECORD, Study, list_studies
from core.study.tables import TABLES
from core.tables.p_values import with_readable_p
from core.workspace.jobs import Job
from pages.views.study.builder import builder
from pages.widgets import jobs, show, studies
from pages.widgets.audits import with_posts
from pages.widgets.choices import IN_URL, pick_named, pick_one
from pages.widgets.frame import escape_markdown, fragment, page
from pages.widgets.trade_offs import show_series
from pages.widgets.visitors import current_workspace


def gaps(study: Study) -> None:
    plots = {
        title: figure
        for name in ("table-3", "table-2")
        if name in study.tables
        for title, figure in figures_of(study, name).items()
    }
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.subheader("Did the gaps between groups change?", anchor=False)
        if plots:
            title = st.selectbox(
                "Gap", list(plots), key="gap", label_visibility="collapsed", **IN_URL
            )
            show.paper_chart(plots[title], "gaps", title)
            st.caption(
                "Each mark is how far a method moved a group's errors, relative to the reference "
                "group's. Lines are 95% intervals over posts and seeds. A solid mark is clear "
                "after Holm's correction."
            )
        else:
            st.caption("No group had enough posts and errors to tell.")
    if "table-1" not in study.tables:
        return
    with right:
        st.subheader("Did the embedding, and the detector?", anchor=False)
        with st.container(horizontal=True):
            dataset = st.selectbox("Data", study.table["dataset"].unique(), key="studied", **IN_URL)
            bias = st.selectbox(
                "Bias", study.tables["table-1"]["bias"].unique(), key="removed", **IN_URL
            )
            metric = st.selectbox(
                "Metric",
                HEADLINE,
                2,
                format_func=lambda m: METRICS[m].label,
                key="metric",
                **IN_URL,
            )
        label = f"{METRICS[metric].label} ({METRICS[metric].fair} is fair)"
        show.paper_chart(
            fairness_against_errors(bias_and_quality(study, dataset, bias), metric, label),
            "quality",
            "Bias against macro-F1",
        )
        st.caption(
            "Across is the embedding's bias. Up is the detector's quality, with its spread over "
            "seeds."
        )


@fragment
def tables(study: Study) -> None:
    names = sorted(
        study.tables,
        key=lambda name: name == "results" and "table-1" in study.tables,
    )
    name = st.selectbox(
        "Table", names, format_func=lambda n: TABLES[n][0], key="table", width=360, **IN_URL
    )
    table = study.tables[name]
    st.caption(escape_markdown(TABLES[name][1]))
    if name == "table-6" and not study.record["config"]["quote_posts"]:
        dataset = st.selectbox("Data", table["dataset"].unique(), width=200)
        table = table[table["dataset"] == dataset]
        table = posts if (posts := with_posts(table, dataset.split(ON)[-1])) is not None else table
    st.dataframe(show.masked(with_readable_p(table)), hide_index=True, placeholder="")
    with st.container(horizontal=True):
        about = {"study": study.record["title"], "table": TABLES[name][0]}
        show.download(table, name, about=about)
        show.latex(table, name, about)
        show.file("The whole report", lambda: html_report(study), "report.html")


def show_skipped(study: Study) -> None:
    for what, why in study.skipped.items():
        st.markdown(escape_markdown(f"{what.rstrip(',')}: {why}"))


def show_outcome(job: Job, browsing: bool) -> None:
    """By what is on disk, since Cancel can come after the study was saved."""
    name = f"**{escape_markdown(job.name)}**"
    saved = [
        folder
        for folder, title in list_studies(current_workspace()).items()
        if title == job.name
        and folder.parent != SHIPPED_RESULTS
        and job.could_have_written(folder / RECORD)
    ]
    if not saved:
        if failure := job.failure():
            st.warning(f"{name} did not finish. {escape_markdown(failure)}")
    elif not browsing:
        study = studies.opened(saved[0])
        if study.shortfall:
            st.warning(f"{name} is incomplete. {study.shortfall} What ran is under Browse.")
            with st.expander("What was not run, and why"):
                show_skipped(study)
        else:
            st.success(f"{name} is done, and is first under Browse.")


def browse() -> None:
    titles = list_studies(current_workspace())
    folders = {folder.name: folder for folder in titles}

    def label(name: str) -> str:
        return titles[folders[name]] + (
            "" if folders[name].parent == SHIPPED_RESULTS else f" ({name[-6:]})"
        )

    with choices:
        folder = folders[pick_named("Study", list(folders), "study", format_func=label, width=460)]
    study = studies.opened(folder)
    if series := trade_offs_by_series(study):
        with choices:
            title = st.selectbox("Tested on", list(series), key="series", width=330, **IN_URL)
        show_series(study, series[title])
    else:
        show.finding(conclusion(study))
    if study.shortfall:
        with st.expander(f"This study is incomplete. {study.shortfall}", icon=":material/warning:"):
            show_skipped(study)
    if {"table-2", "table-3"} & set(study.tables) and not series:
        gaps(study)
    tables(study)
    for note in study.notes:
        st.caption(escape_markdown(note))
    origin = "Shipped with hatelens" if folder.parent == SHIPPED_RESULTS else "Run on this machine"
    credits = "; ".join(
        f"{name}: {credit}" for name, credit in study.record.get("credits", {}).items()
    )
    st.caption(escape_markdown(f"{origin}. Command: {study.record['command']}. {credits}"))


with page("Study"):
    with (choices := st.container(horizontal=True, gap="medium", vertical_alignment="bottom")):
        browsing = (
            pick_one("Studies", ["Browse", "Build one"], "mode", label_visibility="collapsed")
            == "Browse"
        )
    job = jobs.current("study")
    if job and job.running:
        jobs.watch(job)
    elif job:
        show_outcome(job, browsing)
    if browsing:
        browse()
    else:
        builder()
