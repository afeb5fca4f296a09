from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

import core
from core.datasets import mix
from core.datasets.catalogue import SOURCES
from core.datasets.dataset import NAMES, Dataset, is_on_disk
from core.datasets.groups import DIALECT, NAMED, TARGET
from core.detectors.anchors import Anchors, default_anchors
from core.detectors.kinds import DEFAULT_MODEL, KINDS
from core.detectors.store import saved_file
from core.plots.quality import losses
from core.training.remedies import REMEDIES
from core.workspace.hub import MINILM
from core.workspace.jobs import Job
from core.workspace.text_files import to_toml
from pages.views.train.report import report
from pages.widgets import jobs, show
from pages.widgets.audits import GROUPINGS
from pages.widgets.choices import (
    IN_URL,
    UPLOAD,
    dataset_names,
    edit_anchors,
    ensure_embedding,
    pick_named,
    pick_variant,
)
from pages.widgets.frame import escape_markdown, mask_if_on, page, showing_errors
from pages.widgets.models import load_model
from pages.widgets.uploads import Labelled, labelled_upload
from pages.widgets.visitors import current_workspace

Options = dict[str, Any]


def named_data(name: str, options: Options) -> Callable[[], Dataset]:
    source = SOURCES.get(name)
    positives = source.positives if source else ["hate"]
    positive = st.segmented_control(
        "Counts as hate",
        positives,
        default=positives[0],
        required=True,
        format_func={"hate": "hate alone", "offensive": "hate and offence"}.__getitem__,
    )
    credit = f"{source.credit} ({source.licence})" if source else mix.credit(current_workspace())
    later = (
        "You must supply it." if source and source.ask else "It is downloaded when training starts."
    )
    st.container(width=360).caption(
        f"By {credit}. {'' if is_on_disk(name, current_workspace()) else later}"
    )
    options |= {"dataset": name, "positive": positive}
    return lambda: core.load_dataset(name, positive, workspace=current_workspace())


def uploaded_data(labelled: Labelled, options: Options) -> Callable[[], Dataset]:
    options |= labelled.choices | {"dataset": (labelled.upload.name, labelled.upload.content)}
    options["hate_label"] = options.pop("hate_labels")
    options["positive"] = labelled.dataset().positive
    st.caption(escape_markdown(mask_if_on(" ".join(labelled.dataset().notes))))
    return labelled.dataset


def encoder_settings(kind: str, load: Callable[[], Dataset] | None, options: Options) -> None:
    positive = options.get("positive") or "hate"
    subject = repr((kind, options | {"dataset": hash(options.get("dataset"))}))  # may be a big file
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        typed = st.text_input(
            "Encoder, from Hugging Face",
            MINILM,
            width=380,
            disabled=not current_workspace().is_owner,
        ).strip()
        options["encoder"] = (
            typed if current_workspace().is_owner else MINILM
        )  # a browser can ignore "disabled"
        if "frozen" in KINDS[kind].options:
            options["frozen"] = st.toggle(
                "Leave the encoder frozen", True, help="Far faster, and less accurate."
            )
    if options.get("frozen"):
        options |= pick_variant(static=False, usual="none").options
    if "anchors" in KINDS[kind].options:
        with st.expander("Anchor words, from which the model starts"):
            anchors = choose_anchors(default_anchors(kind, positive), load, subject)
        options["anchors"] = ("anchors.toml", to_toml(anchors).encode())


def choose_anchors(usual: Anchors, load: Callable[[], Dataset] | None, subject: str) -> Anchors:
    """What was proposed or edited lasts only until the `subject` changes."""
    if st.session_state.get("anchors for") != subject:
        st.session_state.update({"anchors for": subject, "proposed": None})
    if st.button("Propose from this data", disabled=not load) and load:
        with st.spinner("Counting words…"):
            st.session_state["proposed"] = core.propose_anchors(load())
    return edit_anchors(st.session_state["proposed"] or usual, f"train {subject}")


def remedy_settings(groupings: list[str], options: Options) -> None:
    with st.container(horizontal=True, gap="medium"):
        about = "\n".join(f"- **{name}**: {remedy.about}" for name, remedy in REMEDIES.items())
        remedy = pick_named("Remedy", ["none", *REMEDIES], "remedy", width=200, help=about)
        if remedy != "none":
            options["remedy"] = remedy
            if REMEDIES[remedy].needs_groups:
                options["by"] = st.selectbox(
                    "Groups to even out", groupings, None, lambda by: GROUPINGS.get(by, by),
                    placeholder="The data's usual", width=240,
                )  # fmt: skip


def form() -> None:
    options: Options = {}
    with st.container(horizontal=True, gap="medium"):
        data = pick_named("Data", [*dataset_names(NAMES), UPLOAD], "data", width=240)
        kind = st.selectbox(
            "Model",
            list(KINDS),
            1,
            format_func=lambda k: KINDS[k].label,
            key="kind",
            width=200,
            **IN_URL,
        )
        load = None if data == UPLOAD else named_data(data, options)
    groupings = [TARGET, DIALECT, NAMED]
    if data == UPLOAD and (labelled := labelled_upload()):
        load, groupings = uploaded_data(labelled, options), labelled.groupings()
    ready = load is not None
    if "embedding" in KINDS[kind].options:
        variant = pick_variant()
        options |= variant.options
        ready &= ensure_embedding(variant.embedding)
    if "encoder" in KINDS[kind].options:
        encoder_settings(kind, load, options)
    if "remedy" in KINDS[kind].options:
        remedy_settings(groupings, options)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        name = st.text_input("Save as", f"my-{kind}", width=240).strip()
        if "epochs" in KINDS[kind].options:
            options["epochs"] = st.number_input(
                "Epochs", 1, 100, None, placeholder="usual", width=140
            )
        options["seed"] = st.number_input("Seed", 0, 10**6, width=140)
        pressed = st.button(
            "Train",
            type="primary",
            icon=":material/play_arrow:",
            disabled=not ready,
        )
    if pressed and ready:
        jobs.train(kind, name, options)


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
        st.warning(f"{saved} Its validation report failed. {escape_markdown(job.failure())}")
    if (history := job.history())["loss"].notna().any():
        show.chart(losses(history), "loss", "Loss by epoch")


with page("Train"):
    with st.container(border=True), showing_errors():
        form()
    job = jobs.current()
    if job and job.running:
        jobs.watch(job)
    elif job and is_saved(job):
        show_saved(job)
    elif job and (failure := job.failure()):
        st.warning(escape_markdown(f"{job.name} was not saved. {failure}"))
    else:
        st.subheader("Until you train one: the default Space Model", anchor=False)
        st.caption(
            "On the project's development suite, a set of hard cases that are model-written and "
            "model-labelled."
        )
        report(default_predictions())
