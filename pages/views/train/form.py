"""The choices that make a new model. Each part adds its own to the options of `train`."""

from collections.abc import Callable
from typing import Any

import streamlit as st

import core
from core.datasets import mix
from core.datasets.catalogue import SOURCES
from core.datasets.dataset import NAMES, Dataset, is_on_disk
from core.datasets.groups import DIALECT, NAMED, TARGET
from core.datasets.titles import DATASETS, grouping_title
from core.detectors.anchors import Anchors, default_anchors
from core.detectors.kinds import KINDS
from core.detectors.store import SUFFIX
from core.tables.labels import HATE
from core.training.remedies import REMEDIES
from core.workspace.files import free_file
from core.workspace.hub import MINILM
from core.workspace.text_files import to_toml
from pages.widgets import controls, jobs, show
from pages.widgets.anchors import edit_anchors
from pages.widgets.choices import (
    ABOUT_MODELS,
    ABOUT_REMEDIES,
    POSITIVES,
    UPLOAD,
    about_datasets,
    dataset_titles,
    pick_debiasing,
    pick_named,
    pick_variant,
    trainable_datasets,
    with_settings,
)
from pages.widgets.downloads import ensure_dataset, ensure_embedding, ensure_repository
from pages.widgets.glossary import GLOSSARY, defined
from pages.widgets.memory import recall, remember
from pages.widgets.uploads import Labelled, labelled_upload
from pages.widgets.visitors import current_workspace

Options = dict[str, Any]
Load = Callable[[], Dataset]


def form() -> None:
    options: Options = {}
    with st.container(horizontal=True, gap="medium"):
        titles = dataset_titles([*trainable_datasets(NAMES), UPLOAD])
        data = pick_named("Data", titles, "data", width=240, help=about_datasets(titles))
        kinds = {name: kind.label for name, kind in KINDS.items()}
        kind = controls.select("Model", kinds, "kind", "gru", width=200, help=ABOUT_MODELS)
        if data != UPLOAD:
            options |= {"dataset": data, "positive": _pick_positive(data)}
    load, labelled = None, None
    if data != UPLOAD:
        load = _named_data(data, options["positive"])
    elif labelled := labelled_upload():
        load = _uploaded_data(labelled, options)
    lacking = "" if load else "the data"
    if "embedding" in KINDS[kind].options:
        with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
            options |= with_settings(pick_variant()).options
        if not ensure_embedding(options["embedding"]):
            lacking = "the embedding"
    if "encoder" in KINDS[kind].options:
        _encoder_settings(kind, load, options)
        if not ensure_repository(options["encoder"]):
            lacking = "the encoder"
    _start(kind, labelled, options, lacking)


def _pick_positive(name: str) -> str:
    positives = SOURCES[name].positives if name in SOURCES else [HATE]
    titles = {positive: POSITIVES[positive] for positive in positives}
    return controls.segments("Counts as hate", titles, f"positive-{name}")  # each has its default


def _named_data(name: str, positive: str) -> Load | None:
    workspace, source = current_workspace(), SOURCES.get(name)
    credit = f"{source.credit} ({source.licence})" if source else mix.credit(workspace)
    st.caption(f"{DATASETS[name][1]} By {credit}.")
    if source and source.ask and not ensure_dataset(name):
        return None
    return lambda: core.load_dataset(name, positive, workspace=workspace)


def _uploaded_data(labelled: Labelled, options: Options) -> Load:
    options |= labelled.choices | {"dataset": (labelled.upload.name, labelled.upload.content)}
    options["hate_label"] = options.pop("hate_labels")
    options["positive"] = labelled.dataset().positive
    show.source(labelled.dataset().notes)
    return labelled.dataset


def _encoder_settings(kind: str, load: Load | None, options: Options) -> None:
    positive = options.get("positive") or HATE
    subject = repr((kind, options | {"dataset": hash(options.get("dataset"))}))  # may be a big file
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        options["encoder"] = MINILM
        if current_workspace().is_owner:
            label, tip = "Encoder, from Hugging Face", GLOSSARY["Encoder"]
            typed = controls.line(label, "encoder", MINILM, width=380, help=tip)
            options["encoder"] = typed or MINILM
        if "frozen" in KINDS[kind].options:
            tip = "Only the last layer learns. That is far faster, and less accurate."
            options["frozen"] = controls.switch(
                "Leave the encoder frozen", "frozen", True, help=tip
            )
        if options.get("frozen"):
            options |= with_settings(pick_debiasing("", "contextual", "none")).options
    if "anchors" in KINDS[kind].options:
        with st.expander("Anchor words, from which the model starts"):
            anchors = _choose_anchors(default_anchors(kind, positive), load, subject)
        options["anchors"] = ("anchors.toml", to_toml(anchors).encode())


def _choose_anchors(usual: Anchors, load: Load | None, subject: str) -> Anchors:
    """What was proposed or edited belongs to its `subject`: one kind of model, on one data set."""
    if load and st.button("Propose from this data"):
        with st.spinner("Counting words…"):
            remember(f"proposed {subject}", core.propose_anchors(load()))
    return edit_anchors(recall(f"proposed {subject}", usual), f"train {subject}")


def _remedy_settings(labelled: Labelled | None, options: Options) -> None:
    titles = {"none": "None"} | {name: remedy.title for name, remedy in REMEDIES.items()}
    tip = f"{defined('Remedy')}\n\n{ABOUT_REMEDIES}"
    if (remedy := controls.select("Remedy", titles, "remedy", width=200, help=tip)) == "none":
        return
    options["remedy"] = remedy
    if REMEDIES[remedy].needs_groups:
        groupings = labelled.groupings() if labelled else [TARGET, DIALECT, NAMED]
        options["by"] = controls.select(
            "Groups to even out",
            {by: grouping_title(by) for by in groupings},
            "evened",
            None,
            private=bool(labelled),
            placeholder="The data set's own",
            width=210,
        )


def _start(kind: str, labelled: Labelled | None, options: Options, lacking: str) -> None:
    workspace, takes = current_workspace(), KINDS[kind].options
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if "remedy" in takes:
            _remedy_settings(labelled, options)
        if "epochs" in takes:
            more: Options = {"placeholder": "Automatic", "help": GLOSSARY["Epoch"], "width": 170}
            options["epochs"] = controls.number("Epochs", 1, 100, "epochs", None, **more)
        options["seed"] = controls.number(
            "Seed", 0, 10**6, "seed", 0, width=140, help=GLOSSARY["Seed"]
        )
        free = free_file(workspace.folder("models"), f"my-{kind}", SUFFIX).stem
        name = controls.line("Save as", "model name", placeholder=free, width=200) or free
        downloads = not (lacking or labelled or is_on_disk(options["dataset"], workspace))
        pressed = st.button(
            "Download the data and train" if downloads else "Train",
            type="primary",
            icon=":material/play_arrow:",
            disabled=bool(lacking),
        )
        if lacking:
            st.caption(f"First give it {lacking}, above.", width="content")
    if pressed and not lacking:
        jobs.train(kind, name, options)
