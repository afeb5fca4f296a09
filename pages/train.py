from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import pandas as pd
import streamlit as st

import core
from core.datasets import mix
from core.datasets.catalogue import SOURCES
from core.datasets.dataset import NAMES, Dataset, is_on_disk
from core.datasets.labels import LABEL_COLUMNS
from core.datasets.tables import SUFFIXES, TEXT_COLUMNS, find_column, read_table
from core.download import MINILM
from core.files import to_toml
from core.models.kinds import KINDS
from core.models.recipe import load_anchors
from core.plots.quality import losses
from pages.widgets import jobs, loaded, show
from pages.widgets.choices import IN_URL, UPLOAD, edit_anchors, is_ready, pick_variant
from pages.widgets.frame import OWNER, mendable, page, plain
from pages.widgets.report import report

Options = dict[str, Any]
Files = dict[str, tuple[str, bytes]]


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
    credit = f"{source.credit} ({source.licence})" if source else mix.CREDIT
    later = (
        "You must supply it." if source and source.ask else "It is downloaded when training starts."
    )
    st.container(width=360).caption(f"By {credit}. {'' if is_on_disk(name) else later}")
    options |= {"dataset": name, "positive": positive}
    return lambda: core.load_dataset(name, positive)


def uploaded_data(options: Options, files: Files) -> Callable[[], Dataset] | None:
    upload = st.file_uploader("A table with a column of posts and a column of labels", SUFFIXES)
    if not upload:
        return None
    with loaded.on_disk(upload) as path:
        table = read_table(path)
    columns = list(table.columns)
    with st.container(horizontal=True):
        text, label = (
            st.selectbox(
                what,
                columns,
                columns.index(usual) if (usual := find_column(table, names)) else None,
            )
            for what, names in {"Text column": TEXT_COLUMNS, "Label column": LABEL_COLUMNS}.items()
        )
        hate = st.multiselect(
            "Labels that mean hate", table[label].astype(str).unique()[:50] if label else []
        )
    if not (text and label and hate):
        return None
    options |= {"text_column": text, "label_column": label, "hate_label": hate}
    files["dataset"] = (upload.name, upload.getvalue())

    def load() -> Dataset:
        with loaded.on_disk(upload) as path:
            return core.load_dataset(path, text_column=text, label_column=label, hate_labels=hate)

    return load


def encoder_settings(
    kind: str, load: Callable[[], Dataset] | None, options: Options, files: Files
) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        options["encoder"] = st.text_input("Encoder, from Hugging Face", MINILM, width=380).strip()
        if "frozen" in KINDS[kind].options:
            options["frozen"] = st.toggle(
                "Leave the encoder frozen", True, help="Far faster, and less accurate."
            )
    if "anchors" in KINDS[kind].options:
        with st.expander("Anchor words, from which the model starts"):
            if st.button("Propose from this data", disabled=not (load and OWNER)) and load:
                with st.spinner("Counting words…"):
                    st.session_state["proposed"] = core.propose_anchors(load())
            start = st.session_state.get("proposed") or load_anchors(
                "hatelens" if kind == "space" else "fahim"
            )
            files["anchors"] = ("anchors.toml", to_toml(edit_anchors(start, "train")).encode())


def form() -> None:
    options: Options = {}
    files: Files = {}
    with st.container(horizontal=True, gap="medium"):
        data = st.selectbox(
            "Data",
            [*(n for n in NAMES if n != "hatecheck"), UPLOAD],
            key="data",
            width=240,
            **IN_URL,
        )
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
    load = load or uploaded_data(options, files)
    ready = load is not None and OWNER
    if "embedding" in KINDS[kind].options:
        variant = pick_variant()
        options |= asdict(variant)
        ready &= is_ready(variant.embedding)
    if "encoder" in KINDS[kind].options:
        encoder_settings(kind, load, options, files)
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
            help=None if OWNER else "Training is off on a shared server.",
        )
    if pressed:
        jobs.start(kind, name, options, files)


@st.cache_data(show_spinner="Testing the default detector…")
def default_predictions() -> pd.DataFrame:
    return core.predict(loaded.detector("space"), core.load_dataset(mix.DEV_SUITE), "all")


with page("Train"):
    with st.container(border=True), mendable():
        form()
    job = jobs.current()
    if job and job.running:
        jobs.watch(job)
    elif job and (failure := job.failure()):
        st.warning(plain(f"{job.name} was not saved. {failure}"))
    elif job:
        st.success(
            f"**{plain(job.name)}** is saved, and is now on Classify and Words. Here it is on its "
            "validation posts."
        )
        report(job.predictions())
        if (history := job.history())["loss"].notna().any():
            show.chart(losses(history), "loss", "Loss by epoch")
    else:
        st.subheader("Until you train one: the default Space Model", anchor=False)
        st.caption(
            "On the project's development suite, a set of hard cases that are model-written and "
            "model-labelled."
        )
        report(default_predictions())
