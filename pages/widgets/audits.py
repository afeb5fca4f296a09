"""Predictions to audit: shipped, computed from a data set, or uploaded."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from core.audit.sources import (
    BY,
    post_ids,
    scored,
    side_by_side,
    usual_ways,
    ways_in,
    without_posts,
)
from core.audit.table import Predictions, read_predictions
from core.datasets.dataset import load_corpus
from core.datasets.groups import DIALECT, GROUP_COLUMNS, groupings
from core.datasets.labels import LABEL_COLUMNS
from core.models.predictions import dataset_for
from core.models.results import AUDITS, provenance

from . import loaded
from .choices import IN_URL, has_data
from .frame import progress_bar
from .uploads import labelled_upload, table_upload

WAYS = {
    "target": "The group attacked",
    "target_gender": "The gender attacked",
    "target_race": "The race attacked",
    "author_gender": "The author's gender",
    "author_race": "The author's race",
    DIALECT: "The text's dialect",
}


@dataclass(frozen=True)
class Source:
    data: Predictions
    about: str
    dataset: str = ""  # where the posts are, if the predictions name them only by id

    def with_posts(self, rows: pd.DataFrame) -> pd.DataFrame | None:
        return with_posts(rows, self.dataset) if self.dataset else rows


def with_posts(rows: pd.DataFrame, dataset: str) -> pd.DataFrame | None:
    if not has_data(dataset):
        return None
    return rows.assign(post=rows["post"].map(_posts(dataset)).fillna(rows["post"]))


@st.cache_resource(max_entries=4, show_spinner="Reading the posts…")
def _posts(dataset: str) -> dict[str, str]:
    texts = pd.Series(load_corpus(dataset, "all").texts)
    return dict(zip(post_ids(texts), texts, strict=True))


def named(models: list[str], dataset: str, pick: Callable[[list[str]], str]) -> Source | None:
    tables = []
    for model in models:
        if (table := AUDITS.get(model, dataset)) is None:
            if not has_data(dataset):
                return None
            detector = loaded.detector(model)
            with progress_bar() as progress:
                data = dataset_for(detector.card, dataset)
                table = without_posts(scored(detector, data, usual_ways(data), progress=progress))
            AUDITS.put(table, model, dataset)
        tables.append(table)
    way = pick(ways_in(tables[0]))
    indexed = _indexed(tables, [*map(loaded.version, models)], dataset, way)
    return Source(indexed, provenance(tables[0]), dataset)


@st.cache_resource(max_entries=32, show_spinner=False)
def _indexed(_tables: list[pd.DataFrame], models: list, dataset: str, way: str) -> Predictions:
    return read_predictions(side_by_side(_tables), BY + way).noting(*_tables[0].attrs["notes"])


def pick_way(ways: list[str]) -> str:
    return st.selectbox(
        "Group by", ways, format_func=lambda way: WAYS.get(way, way), key="by", width=210, **IN_URL
    )


def own_posts(models: list[str]) -> Source | None:
    if not (labelled := labelled_upload()):
        return None
    dataset, upload = labelled.dataset(), labelled.upload
    others = [c for c in upload.table if c in dataset.posts and c not in labelled.choices.values()]
    ways = list(dict.fromkeys([*groupings(dataset.posts), *others]))
    way = st.selectbox("Group by", ways, format_func=lambda way: WAYS.get(way, way), width=260)
    if way == DIALECT and not has_data("twitteraae"):
        return None

    def score() -> Source:
        with progress_bar() as progress:
            tables = [scored(loaded.detector(m), dataset, [way], progress=progress) for m in models]
        return Source(
            read_predictions(side_by_side(tables)).noting(*tables[0].attrs["notes"]),
            provenance(tables[0]),
        )

    return upload.once("audit", (labelled.choices, way, [*map(loaded.version, models)]), score)


def own_predictions() -> Source | None:
    upload = table_upload("A table with label, group, and p_hate or prediction", "predictions")
    if not upload:
        return None
    with st.container(horizontal=True):
        label, group = (
            upload.column("Label column", LABEL_COLUMNS),
            upload.column("Group column", GROUP_COLUMNS),
        )
        hate = upload.hate_labels(label)
    if not (label and group):
        return None
    data = upload.once(
        "audit", (label, group, hate), lambda: read_predictions(upload.table, group, label, hate)
    )
    return Source(data, f"From the {len(upload.table):,} rows of {upload.name}.")
