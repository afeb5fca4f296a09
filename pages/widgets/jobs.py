"""Starting a training run or a study, and watching it from any page."""

import threading
from collections.abc import Mapping

import streamlit as st

from core import home
from core.errors import HatelensError
from core.jobs import Given, Job, start_job
from core.models.store import new_file

from . import show
from .frame import plain
from .visitors import is_owner

MOST_RUNNING = 3  # visitors' jobs at one time; the owner's is apart from these
MOST_KEPT = 10  # of a visitor's models, studies, embeddings or word lists

# Kept for the server, not the session, so that a run survives a reload of the page too.
_LATEST: dict[tuple[str, str], Job] = {}
_STARTING = threading.Lock()


def current(command: str = "train") -> Job | None:
    return _LATEST.get((home.visitor(), command))


def check_room(kind: str) -> None:
    if not is_owner() and len(list(home.own(kind).iterdir())) >= MOST_KEPT:
        raise HatelensError(f"A visitor may keep {MOST_KEPT} {kind}, and you have that many.")


def start(command: str, subject: Given, name: str, options: Mapping[str, Given]) -> None:
    with _STARTING:
        running = {who: job for (who, _), job in _LATEST.items() if job.running}
        if job := running.get(home.visitor()):
            raise HatelensError(f"{job.name} is still running. Wait for it, or cancel it.")
        if not is_owner() and len(running.keys() - {""}) >= MOST_RUNNING:
            raise HatelensError(
                f"{MOST_RUNNING} visitors are training, which is the limit. Try again in a minute."
            )
        _LATEST[home.visitor(), command] = start_job(command, subject, name, options)
    st.rerun()


def train(kind: str, name: str, options: Mapping[str, Given]) -> None:
    check_room("models")
    start("train", kind, new_file(name).stem, {**options, "name": name})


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
