"""Predictions to audit: shipped, or computed from a data set."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from core.datasets.dataset import load_corpus
from core.datasets.groups import DIALECT
from core.detectors.card import THRESHOLD
from core.evaluation.predictions import BY, groupings_in, side_by_side, texts_by_id
from core.evaluation.results import cached_predictions, provenance, shipped_result
from core.fairness.table import Predictions, read_predictions
from pages.widgets.choices import IN_URL, ensure_dataset
from pages.widgets.frame import progress_bar
from pages.widgets.models import model_version
from pages.widgets.visitors import current_workspace

GROUPINGS = {
    "target": "The group attacked",
    "target_gender": "The gender attacked",
    "target_race": "The race attacked",
    "author_gender": "The author's gender",
    "author_race": "The author's race",
    DIALECT: "The text's dialect",
}


@dataclass(frozen=True)
class AuditSource:
    data: Predictions
    about: str  # it ends with the command, less these options
    options: list[str]
    dataset: str = ""  # where the posts are, if the predictions name them only by id

    def with_posts(self, rows: pd.DataFrame) -> pd.DataFrame | None:
        return with_posts(rows, self.dataset) if self.dataset else rows

    def footnote(self, reference: str | None, threshold: float | None, wald: bool) -> str:
        """Where the predictions came from, and the command that gives this very audit."""
        options = list(self.options)
        if reference:
            options += ["--reference", reference]
        if threshold is not None and (threshold != THRESHOLD or self.data.has_own_thresholds):
            options += ["--threshold", f"{threshold:g}"]
        if wald:
            options += ["--protocol", "paper"]
        return f"{self.about} {shlex.join(options)}"


def with_posts(rows: pd.DataFrame, dataset: str) -> pd.DataFrame | None:
    if not ensure_dataset(dataset):
        return None
    texts = _posts(dataset)
    return rows.assign(post=[texts.get(post, post) for post in rows["post"]])


@st.cache_resource(max_entries=4, show_spinner="Reading the posts…")
def _posts(dataset: str) -> dict[str, str]:
    return texts_by_id(pd.Series(load_corpus(dataset, "all", workspace=current_workspace()).texts))


def named(models: list[str], dataset: str, pick: Callable[[list[str]], str]) -> AuditSource | None:
    tables = []
    for model in models:
        if (table := _predictions(model, dataset)) is None:
            return None
        tables.append(table)
    grouping = pick([by for by in groupings_in(tables[0]) if all(BY + by in t for t in tables)])
    return _source(tables, [*map(model_version, models)], dataset, grouping)


def _predictions(model: str, dataset: str) -> pd.DataFrame | None:
    if (table := shipped_result("audits", model, dataset)) is not None:
        return table
    if not ensure_dataset(dataset):
        return None
    key, memory = f"predictions {model_version(model)} {dataset}", st.session_state
    if key not in memory:
        with progress_bar() as progress:
            memory[key] = cached_predictions(model, dataset, current_workspace(), progress)
    return memory[key]


@st.cache_resource(max_entries=32, show_spinner=False)
def _source(_tables: list[pd.DataFrame], models: list, dataset: str, grouping: str) -> AuditSource:
    table = side_by_side(_tables)
    data = read_predictions(table, BY + grouping).noting(*table.attrs["notes"])
    return AuditSource(data, provenance(table), ["--by", grouping], dataset)


def pick_grouping(groupings: list[str], in_url: bool = True) -> str:
    """A user's own columns stay out of the URL."""
    options = {"key": "by", **IN_URL} if in_url else {}
    return st.selectbox(
        "Group by", groupings, format_func=lambda by: GROUPINGS.get(by, by), width=210, **options
    )
