"""Predictions to audit, from a user's own posts or verdicts."""

import streamlit as st

from core.datasets.groups import DIALECT, GROUP_COLUMNS
from core.evaluation.predictions import predict, side_by_side
from core.fairness.table import read_predictions
from core.tables.labels import HATE, OFFENSIVE, label_columns
from core.tables.reading import find_column
from pages.widgets import controls
from pages.widgets.audits import AuditSource, pick_grouping
from pages.widgets.downloads import ensure_dataset
from pages.widgets.frame import progress_bar
from pages.widgets.models import load_model, model_version
from pages.widgets.uploads import labelled_upload, table_upload
from pages.widgets.visitors import current_workspace

POSITIVES = {HATE: "Non-hate", OFFENSIVE: "Hate"}


def uploaded_posts(models: list[str], flips: bool) -> AuditSource | None:
    if not (labelled := labelled_upload()):
        return None
    dataset, workspace = labelled.dataset(), current_workspace()
    by = pick_grouping(labelled.groupings(), f"by {labelled.upload.checksum}", private=True)
    if by == DIALECT and not ensure_dataset("twitteraae"):
        return None

    def score() -> AuditSource:
        with progress_bar() as progress:
            tables = [
                predict(
                    load_model(m), dataset, None, progress, by, flips=flips, workspace=workspace
                )
                for m in models
            ]
        data = read_predictions(side_by_side(tables))
        return AuditSource(data, dataset.positive, labelled=labelled)

    inputs = (labelled.choices, by, flips, [*map(model_version, models)])
    return labelled.upload.once("audit", inputs, score)


def uploaded_predictions() -> AuditSource | None:
    upload = table_upload(
        "A table with labels, groups or posts, and scores or verdicts", "predictions"
    )
    if not upload:
        return None
    with st.container(horizontal=True):
        label = upload.column("Label column", label_columns(upload.table))
        group = upload.column("Group column", GROUP_COLUMNS, "The groups named")
        has_usual = find_column(upload.table, ["p_hate", "prediction"])
        scores = upload.column("Score column", [], has_usual)
        hate, threshold = upload.hate_labels(label), upload.label_threshold(label)
        positive = controls.select(
            "Offensive counts as",
            POSITIVES,
            f"positive {upload.checksum}",
            None,
            private=True,
            placeholder="As the labels have it",
            help="This holds for labels and predictions alike.",
            width=210,
        )
    if not (label and (scores or has_usual)):
        st.info("To go on, choose the column of labels and the column of scores.")
        return None
    if upload.lacks_meaning(label, hate, threshold):
        return None
    choices = (group, label, hate, positive, threshold, scores, upload.name)
    return AuditSource(
        upload.once("audit", choices, lambda: read_predictions(upload.table, *choices))
    )
