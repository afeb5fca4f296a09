import pandas as pd
import streamlit as st

import core
from core.datasets import mix
from core.detectors.kinds import DEFAULT_MODEL
from core.detectors.store import saved_file, shipped_models
from core.plots.quality import losses
from core.workspace.jobs import Job
from pages.views.train.form import form
from pages.views.train.report import report
from pages.widgets import jobs
from pages.widgets.charts import chart
from pages.widgets.choices import model_names, pick_model
from pages.widgets.frame import escape_markdown, link, page, plain_message, showing_errors
from pages.widgets.models import load_model
from pages.widgets.visitors import current_workspace


@st.cache_resource(show_spinner="Testing the default detector…")
def default_predictions() -> pd.DataFrame:
    suite = core.load_dataset(mix.DEV_SUITE, workspace=current_workspace())
    return core.predict(load_model(DEFAULT_MODEL), suite, "all")


def is_saved(job: Job) -> bool:
    """Cancel, or a fault, can come after the model was saved. Compiling is the step after that."""
    got_there = job.cancelled or "Compiling" in set(job.history()["stage"])
    return got_there and job.could_have_written(saved_file(job.name, current_workspace()))


def show_saved(job: Job) -> None:
    saved = f"**{escape_markdown(job.name)}** is saved, and is now on the other pages."
    if (predictions := job.predictions()) is not None:
        st.success(f"{saved} Here it is on its validation posts.")
        report(predictions)
    elif job.cancelled:
        st.success(f"{saved} Training had ended, so Cancel stopped only its validation report.")
    else:
        st.warning(f"{saved} Its validation report failed. {plain_message(job.failure())}")
    if (history := job.history())["loss"].notna().any():
        chart(losses(history), "loss", "Loss by epoch")


def own_models() -> None:
    """The newest first."""
    if not (names := [name for name in model_names() if name not in shipped_models()]):
        return
    names.sort(key=lambda name: -saved_file(name, current_workspace()).stat().st_mtime)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = pick_model("Your models", names, "mine")
        st.page_link(link("Classify"), label="Try it on a post", query_params={"model": name})
        st.page_link(link("Audit"), label="Audit it", query_params={"detector": name})


with page("Train"):
    with st.container(border=True), showing_errors():
        form()
    with st.container(), showing_errors():
        own_models()
    job = jobs.current()
    if job and job.running:
        jobs.watch(job)
    elif job and is_saved(job):
        show_saved(job)
    elif job and (failure := job.failure()):
        st.warning(plain_message(f"{job.name} was not saved. {failure}"))
    else:
        st.subheader("A report like this follows training", anchor=False)
        st.caption(
            "This one is for the default Space Model, on the project's development suite. That is "
            "a set of hard cases, model-written and model-labelled, which helped to tune it."
        )
        report(default_predictions())
