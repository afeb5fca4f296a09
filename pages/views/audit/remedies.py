"""From a gap to the remedies' comparison, with one button."""

import streamlit as st

from core.datasets.titles import dataset_title
from core.study.config import require_cells
from core.study.findings import trade_offs_by_series
from core.study.remedies import find_remedy_study, remedy_study
from core.study.report import html_report
from core.workspace.text_files import to_toml
from pages.widgets import jobs, show, studies
from pages.widgets.audits import AuditSource
from pages.widgets.choices import trainable_datasets
from pages.widgets.frame import escape_markdown, plain_message
from pages.widgets.memory import recall, remember
from pages.widgets.trade_offs import show_series
from pages.widgets.visitors import current_workspace


def remedies(source: AuditSource, pressed: bool) -> None:
    """Nothing is drawn until the button is pressed, unless the study is running."""
    workspace, labelled = current_workspace(), source.labelled
    subject = (source.data.origin.data, source.data.origin.by, source.positive)
    config = remedy_study(*subject, **(labelled.choices if labelled else {}))
    checksum = labelled.dataset().checksum if labelled else None
    job = jobs.current("study")
    job = job if job and job.name == config.title else None
    if pressed or (job and job.running):
        remember("remedies for", (subject, checksum))
    if recall("remedies for") != (subject, checksum):
        return
    trained_on = dataset_title(config.datasets[0])
    with st.container(border=True):
        st.subheader("What would close the gap?", anchor=False)
        st.caption(
            escape_markdown(
                f"Small GRUs learn from {trained_on}, as they are and with each remedy. "
                "The detector above is not changed, and its own gap may differ."
            )
        )
        if job and job.running:
            jobs.watch(job)
        elif folder := find_remedy_study(*subject, workspace, checksum):
            study = studies.opened(folder)
            series = trade_offs_by_series(study).values()
            series_by = (rows for rows in series if rows["by"].iloc[0] == subject[1])
            found = (r for r in series_by if r["dataset"].iloc[0].endswith(subject[0]))
            if (rows := next(found, None)) is None:
                st.info("These GRUs have no gap that the test posts could show.")
            else:
                show_series(study, rows)
            if study.shortfall:
                st.warning(f"{study.shortfall} The Study page says why.")
            st.caption(escape_markdown(f"From the study “{study.record['title']}”, on Study."))
            show.file("The study's report", lambda: html_report(study), "remedies.html")
        elif not pressed:
            failure = (job and job.failure()) or "The study is not on this machine."
            st.warning(plain_message(f"{failure} Press “Try the remedies” to run it."))
        elif labelled or trainable_datasets(config.datasets):
            require_cells(config, workspace)
            table = {"dataset": (labelled.upload.name, labelled.upload.content)} if labelled else {}
            jobs.start("study", ("remedies.toml", to_toml(config).encode()), config.title, table)
        else:
            st.info(f"This needs {trained_on}, which only this server's owner can fetch.")
