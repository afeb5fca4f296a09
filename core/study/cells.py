"""One model on one data set. Its scores are cached under the content of its inputs."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ..datasets.dataset import Dataset
from ..detectors.card import Recipe
from ..detectors.loading import restore
from ..detectors.neural import post_logits
from ..detectors.protocol import Detector, sigmoid
from ..errors import HatelensError
from ..progress import Progress
from ..training.recipes import data_content, recipe_content
from ..workspace.cache import CacheEntry
from ..workspace.folders import Workspace, default_workspace
from ..workspace.workers import run_all

_ALONE = threading.Lock()  # torch's seed is the process's, and a Dask worker has many threads

Result = np.ndarray | str  # each text's p_hate, or why there is none


@dataclass(frozen=True)
class Cell:
    recipe: Recipe
    dataset: Dataset
    content: str  # the recipe's
    texts: list[str]  # to score


def run_cells(
    cells: Sequence[Cell],
    workspace: Workspace,
    scheduler: str | None,
    workers: int | None,
    progress: Progress,
) -> list[Result]:
    """Each cell's result. Only those that are not cached already are run."""
    cache = workspace.cache
    entries = [
        cache.entry(
            "cells",
            cell.content,
            cell.dataset.protocol,
            *data_content(cell.recipe, cell.dataset),
            cell.texts,
        )
        for cell in cells
    ]
    results: dict[CacheEntry, Result] = {}
    for entry in entries:
        with suppress(OSError, ValueError, EOFError):  # missing, or damaged
            results[entry] = np.load(entry.use())
    missing = {
        entry: cell for entry, cell in zip(entries, cells, strict=True) if entry not in results
    }
    total = len(results) + len(missing)
    stage = f"Training the study's models, {total} in all"
    progress(stage, len(results), total)
    place = None if scheduler else workspace  # a cluster's workers use their own machines'
    tasks = [
        (cell.recipe, cell.dataset, cell.content, cell.texts, place) for cell in missing.values()
    ]
    order = list(missing)
    for number, outcome in run_all(_compute, tasks, scheduler, workers):
        entry = order[number]
        if isinstance(outcome, BaseException):
            named = "" if isinstance(outcome, HatelensError) else f"{type(outcome).__name__}: "
            results[entry] = named + " ".join(str(outcome).split())[:400]
        else:
            with entry.writing() as scratch, scratch.open("wb") as file:
                np.save(file, outcome)
            results[entry] = outcome
        progress(stage, len(results), total)
    return [results[entry] for entry in entries]


def _compute(
    recipe: Recipe, dataset: Dataset, content: str, texts: list[str], workspace: Workspace | None
) -> np.ndarray:
    import torch

    from ..training.train import fit_model

    workspace = workspace or default_workspace()
    if recipe_content(recipe, workspace) != content:
        raise HatelensError("A worker has another embedding, encoder or word list by this name.")
    with _ALONE:
        torch.set_num_threads(1)  # so that sums come out the same on any worker
        detector = restore(*fit_model(recipe, dataset, "cell", workspace), workspace)
        return _predict(detector, texts, workspace).astype(np.float32)


def _predict(detector: Detector, texts: list[str], workspace: Workspace) -> np.ndarray:
    """Models on one frozen encoder share its vectors for the test posts too."""
    from ..detectors.networks.encoder import EncoderNetwork
    from ..detectors.networks.runtime import TorchRuntime
    from ..training.encodings import encode

    runtime, recipe = getattr(detector, "runtime", None), detector.card.recipe
    if (
        isinstance(runtime, TorchRuntime)
        and isinstance(runtime.network, EncoderNetwork)
        and not recipe.fine_tuned
    ):
        windows = encode(runtime.network.encoder, texts, recipe.layer, workspace)
        return sigmoid(post_logits(runtime, windows)[:, 0])
    return detector.predict(texts)
