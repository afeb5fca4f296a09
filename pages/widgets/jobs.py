"""Starting a training run or a study, and watching it from any page."""

from collections.abc import Mapping

import streamlit as st

from core.detectors.store import new_file
from core.workspace.jobs import JOBS, Given, Job
from pages.widgets.frame import escape_markdown
from pages.widgets.visitors import current_workspace


def current(command: str = "train") -> Job | None:
    return JOBS.latest(current_workspace(), command)


def start(command: str, subject: Given, name: str, options: Mapping[str, Given]) -> None:
    JOBS.start(current_workspace(), command, subject, name, options)
    st.rerun()


def train(kind: str, name: str, options: Mapping[str, Given]) -> None:
    start("train", kind, new_file(name, current_workspace()).stem, {**options, "name": name})


@st.fragment(run_every=1)
def watch(job: Job) -> None:
    from core.plots.quality import losses
    from pages.widgets.charts import chart

    if not job.running:
        st.rerun()
    history = job.history()
    stage, done, total = history.iloc[-1, :3] if len(history) else ("Starting", 0, 1)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(1.0, done / (total or 1)), escape_markdown(f"{job.name}: {stage}"))
        if st.button("Cancel", icon=":material/stop:"):
            job.cancel()
            st.rerun()
    if history["loss"].notna().any():
        chart(losses(history), "loss", "Loss by epoch")
