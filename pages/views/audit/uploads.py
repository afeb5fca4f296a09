"""Predictions to audit, from a user's own posts or verdicts."""

import streamlit as st

from core.datasets.groups import DIALECT, GROUP_COLUMNS, available_groupings
from core.evaluation.predictions import predict, side_by_side
from core.evaluation.results import provenance
from core.fairness.table import read_predictions
from core.tables.labels import HATE, OFFENSIVE, label_columns
from pages.widgets.audits import AuditSource, pick_grouping
from pages.widgets.choices import ensure_dataset
from pages.widgets.frame import progress_bar
from pages.widgets.models import load_model, model_version
from pages.widgets.uploads import labelled_upload, table_upload
from pages.widgets.visitors import current_workspace

POSITIVES = {HATE: "Non-hate", OFFENSIVE: "Hate"}


def uploaded_posts(models: list[str]) -> AuditSource | None:
    if not (labelled := labelled_upload()):
        return None
    dataset, upload = labelled.dataset(), labelled.upload
    others = [c for c in upload.table if c in dataset.posts and c not in labelled.choices.values()]
    groupings = list(dict.fromkeys([*available_groupings(dataset.posts), *others]))
    grouping = pick_grouping(groupings, in_url=False)
    if grouping == DIALECT and not ensure_dataset("twitteraae"):
        return None

    def score() -> AuditSource:
        with progress_bar() as progress:
            tables = [
                predict(
                    load_model(m),
                    dataset,
                    dataset.audited,
                    progress,
                    grouping,
                    workspace=current_workspace(),
                )
                for m in models
            ]
        table = side_by_side(tables)
        data = read_predictions(table).noting(*table.attrs["notes"])
        options = ["--text-column", labelled.text_column, "--by", grouping]
        options += _label_options(
            labelled.label_column, labelled.hate_labels, labelled.label_threshold
        )
        return AuditSource(data, provenance(table), options)

    return upload.once("audit", (labelled.choices, grouping, [*map(model_version, models)]), score)


def uploaded_predictions() -> AuditSource | None:
    upload = table_upload("A table with label, group, and p_hate or prediction", "predictions")
    if not upload:
        return None
    with st.container(horizontal=True):
        label, group = (
            upload.column("Label column", label_columns(upload.table)),
            upload.column("Group column", GROUP_COLUMNS),
        )
        hate, threshold = upload.hate_labels(label), upload.label_threshold(label)
        positive = st.selectbox(
            "Offensive counts as", list(POSITIVES), None, format_func=POSITIVES.__getitem__,
            placeholder="As the labels have it", width=210,
            help="For labels and predictions alike. It is the command's --positive.",
        )  # fmt: skip
    if not (label and group):
        return None
    choices = (group, label, hate, positive, threshold)
    data = upload.once("audit", choices, lambda: read_predictions(upload.table, *choices))
    options = ["--predictions", upload.name, "--by", group, *_label_options(label, hate, threshold)]
    if positive:
        options += ["--positive", positive]
    about = f"From the {len(upload.table):,} rows of {upload.name}. Command: hatelens audit"
    return AuditSource(data, about, options)


def _label_options(column: str, hate_labels: list[str], threshold: float | None) -> list[str]:
    options = ["--label-column", column, *(f"--hate-label={label}" for label in hate_labels)]
    return options if threshold is None else [*options, f"--label-threshold={threshold:g}"]
