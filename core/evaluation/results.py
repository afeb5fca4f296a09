"""A model's word scores and predictions on a named data set: shipped, cached or computed."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache

import pandas as pd

from ..datasets.dataset import Corpus
from ..detectors.card import Card
from ..detectors.loading import model_checksum, shared_detector
from ..detectors.store import HUB, model_file, read_card
from ..explain.corpus import score_corpus
from ..explain.lexicon import COLUMNS
from ..progress import Progress, silent
from ..workspace.cache import CacheEntry
from ..workspace.files import ASSETS
from ..workspace.folders import Workspace
from .predictions import dataset_for, made_from, post_ids, predict

SHIPPED_RESULTS = ASSETS / "results"
PREDICTIONS_FORM = 4  # raise it when cached predictions' columns, ids or attrs change


@cache
def shipped_result(kind: str, model: str, dataset: str) -> pd.DataFrame | None:
    """One of the `lexicons` or `audits` that open with no model and no data set.

    Every caller gets the same table, and must not change it.
    """
    path = SHIPPED_RESULTS / kind / dataset / f"{model}.parquet"
    if not path.exists():
        return None
    table = pd.read_parquet(path)
    table.attrs["origin"] = "shipped with hatelens"
    return table


def cached_lexicon(
    model: str, corpus: Corpus, workspace: Workspace, progress: Progress = silent
) -> pd.DataFrame:
    def compute() -> pd.DataFrame:
        return score_corpus(shared_detector(model, workspace), corpus, workspace, progress=progress)

    inputs = (model, model_checksum(model, workspace), corpus.name, corpus.checksum, COLUMNS)
    return _cached(workspace.cache.entry("lexicons", *inputs), compute)


def card_of(model: str, workspace: Workspace) -> Card:
    if model.startswith(HUB):
        return shared_detector(model, workspace).card
    return read_card(model_file(model, workspace))


def cached_predictions(
    model: str,
    source: str,
    workspace: Workspace,
    progress: Progress = silent,
    positive: str | None = None,
    flips: bool = False,
) -> pd.DataFrame:
    """With all of the data set's own groupings, and posts by id alone."""
    dataset = dataset_for(card_of(model, workspace), source, positive, workspace=workspace)

    def compute() -> pd.DataFrame:
        detector, by = shared_detector(model, workspace), dataset.groupings
        table = predict(detector, dataset, None, progress, by, flips=flips, workspace=workspace)
        return table.assign(post=post_ids(table["post"]))

    inputs = (model, model_checksum(model, workspace), dataset.name, dataset.whole_checksum, flips)
    return _cached(workspace.cache.entry("predictions", PREDICTIONS_FORM, *inputs), compute)


def provenance(table: pd.DataFrame) -> str:
    """Where a table came from. It ends with the command that makes it."""
    return f"{made_from(table)} Command: {table.attrs['command']}"


def _cached(entry: CacheEntry, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    with suppress(OSError, ValueError):  # missing, or damaged
        return pd.read_parquet(entry.use())
    table = compute()
    with entry.writing() as scratch:
        table.to_parquet(scratch, index=False)
    return table
