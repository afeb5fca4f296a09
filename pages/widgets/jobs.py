"""Starting a training run, and watching it from any page."""

from collections.abc import Mapping

import streamlit as st

from core.errors import HatelensError
from core.jobs import Job, start_training
from core.models.store import new_file

from . import show
from .frame import OWNER, plain


@st.cache_resource
def _latest() -> list[Job]:
    """Kept for the server, not the session, so that a run survives a reload of the page too."""
    return []


def current() -> Job | None:
    return _latest()[0] if OWNER and _latest() else None


def start(
    kind: str, name: str, options: Mapping[str, object], files: Mapping[str, tuple[str, bytes]]
) -> None:
    if not OWNER:
        raise HatelensError("Training is off on a shared server.")
    if (job := current()) and job.running:
        raise HatelensError(f"{job.name} is still training. Wait for it, or cancel it.")
    new_file(name)
    _latest()[:] = [start_training(kind, name, options, files)]
    st.rerun()


@st.fragment(run_every=1)
def watch(job: Job) -> None:
    from core.plots.quality import losses

    if not job.running:
        st.rerun()
    history = job.history()
    stage, done, total = history.iloc[-1, :3] if len(history) else ("Starting", 0, 1)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(1.0, done / (total or 1)), plain(f"{job.name}: {stage}"))
        if st.button("Cancel", icon=":material/stop:"):
            job.cancel()
            st.rerun()
    if history["loss"].notna().any():
        show.chart(losses(history), "loss", "Loss by epoch")
