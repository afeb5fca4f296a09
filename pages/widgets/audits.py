"""Predictions to audit: shipped, or computed from a data set."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from core.datasets.catalogue import SOURCES
from core.datasets.dataset import load_corpus, positive_among
from core.datasets.titles import grouping_title
from core.evaluation.predictions import BY, groupings_in, side_by_side, texts_by_id
from core.evaluation.results import cached_predictions, card_of, shipped_result
from core.fairness.table import Predictions, read_predictions
from core.tables.labels import HATE
from pages.widgets import controls
from pages.widgets.downloads import ensure_dataset
from pages.widgets.frame import progress_bar
from pages.widgets.models import model_version
from pages.widgets.uploads import Labelled
from pages.widgets.visitors import current_workspace


@dataclass(frozen=True)
class AuditSource:
    data: Predictions
    positive: str = ""  # what counts as hate, if there are posts to train on
    dataset: str = ""  # where the posts are, if the predictions name them only by id
    labelled: Labelled | None = None  # the posts, if they are a user's own

    @property
    def is_private(self) -> bool:
        """Whether its groups come from a user's file, and so stay out of the URL."""
        return not self.dataset

    def with_posts(self, rows: pd.DataFrame) -> pd.DataFrame | None:
        return with_posts(rows, self.dataset) if self.dataset else rows


def with_posts(rows: pd.DataFrame, dataset: str) -> pd.DataFrame | None:
    if not ensure_dataset(dataset):
        return None
    texts = _posts(dataset)
    return rows.assign(post=[texts.get(post, post) for post in rows["post"]])


@st.cache_resource(max_entries=4, show_spinner="Reading the posts…")
def _posts(dataset: str) -> dict[str, str]:
    return texts_by_id(pd.Series(load_corpus(dataset, "all", workspace=current_workspace()).texts))


def named(
    models: list[str], dataset: str, pick: Callable[[list[str]], str], flips: bool = False
) -> AuditSource | None:
    """Labelled as the first model would have it."""
    with st.spinner("Loading the model…"):
        positive = _counted(dataset, card_of(models[0], current_workspace()).positive)
    if not (tables := predictions_of(models, dataset, positive, flips)):
        return None
    grouping = pick([by for by in groupings_in(tables[0]) if all(BY + by in t for t in tables)])
    data = _read(tables, [*map(model_version, models)], dataset, flips, grouping)
    return AuditSource(data, positive, dataset)


def predictions_of(
    models: list[str], dataset: str, positive: str, flips: bool = False
) -> list[pd.DataFrame] | None:
    """None, with an offer to download it, if they need a data set that is not here."""
    positive, tables, memory = _counted(dataset, positive), [], st.session_state
    ships = positive == _counted(dataset, HATE) and not flips
    for model in models:
        if ships and (table := shipped_result("audits", model, dataset)) is not None:
            tables.append(table)
            continue
        if not ensure_dataset(dataset):
            return None
        key = f"predictions {model_version(model)} {dataset} {positive} {flips}"
        if key not in memory:
            with progress_bar() as progress:
                workspace = current_workspace()
                memory[key] = cached_predictions(
                    model, dataset, workspace, progress, positive, flips
                )
        tables.append(memory[key])
    return tables


def _counted(dataset: str, wanted: str) -> str:
    return positive_among(SOURCES[dataset].positives, wanted)


@st.cache_resource(max_entries=32, show_spinner=False)
def _read(
    _tables: list[pd.DataFrame], models: list, dataset: str, flips: bool, grouping: str
) -> Predictions:
    return read_predictions(side_by_side(_tables), BY + grouping)


def pick_grouping(groupings: list[str], key: str = "by", private: bool = False) -> str:
    """A user's own columns are private, and so stay out of the URL."""
    titles = {by: grouping_title(by) for by in groupings}
    return controls.select("Group by", titles, key, private=private, width=200)
