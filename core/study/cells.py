"""One model on one data set. Its scores are kept under a key made of its inputs' content."""

import hashlib
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from ..bias.wordlists import load_word_list
from ..datasets.dataset import Dataset
from ..embeddings.catalogue import load_embedding
from ..errors import HatelensError
from ..home import checksum, own, replacing, trim
from ..models.detector import Detector
from ..models.kinds import KINDS
from ..models.recipe import Recipe
from ..models.store import model_file, restore
from ..models.training import fit_model
from ..progress import Progress, silent
from ..workers import run_all

TRAINING = 2  # raise this when a change to training outdates the cells that users have kept
MAX_BYTES = 2 << 30
_ALONE = threading.Lock()  # torch's seed is the process's, and a Dask worker has many threads

Result = np.ndarray | str  # each test post's p_hate, or why there is none


@dataclass(frozen=True)
class Cell:
    recipe: Recipe
    dataset: Dataset
    content: str

    @property
    def path(self) -> Path:
        key = hashlib.sha256(f"{TRAINING} {self.content} {self.dataset.checksum}".encode())
        return own("cache", "cells") / f"{key.hexdigest()[:32]}.npy"


def content_of(recipe: Recipe, protocol: str, progress: Progress = silent) -> str:
    """The recipe, with checksums in place of names."""
    options = KINDS[recipe.kind].options
    parts = [protocol, recipe.model_dump_json(exclude={"embedding", "bias", "encoder", "start"})]
    if "encoder" in options:
        from ..models.encoder import revision_of

        parts.append(revision_of(recipe.encoder))
    if "embedding" in options:
        parts.append(load_embedding(recipe.embedding, progress).store.checksum)
    if recipe.debias != "none":
        parts.append(load_word_list(recipe.bias).model_dump_json(exclude_defaults=True))
    if recipe.start:
        parts.append(checksum(model_file(recipe.start)))
    return " ".join(parts)


def run_cells(
    cells: Sequence[Cell], scheduler: str | None, workers: int | None, progress: Progress
) -> list[Result]:
    """Each cell's result. Only those that are not kept already are run."""
    trim(own("cache", "cells"), MAX_BYTES)
    results: dict[Path, Result] = {}
    for cell in cells:
        with suppress(OSError, ValueError, EOFError):  # missing, or damaged
            results[cell.path] = np.load(cell.path)
    missing = list({cell.path: cell for cell in cells if cell.path not in results}.values())
    total = len(results) + len(missing)
    stage = f"Training {len(missing)} of {total} cells"
    progress(stage, len(results), total)
    tasks = [(cell.recipe, cell.dataset, cell.content) for cell in missing]
    for number, outcome in run_all(_compute, tasks, scheduler, workers):
        path = missing[number].path
        if isinstance(outcome, BaseException):
            named = "" if isinstance(outcome, HatelensError) else f"{type(outcome).__name__}: "
            results[path] = named + " ".join(str(outcome).split())[:400]
        else:
            with replacing(path) as scratch:
                np.save(scratch, outcome)
            results[path] = outcome
        progress(stage, len(results), total)
    return [results[cell.path] for cell in cells]


def _compute(recipe: Recipe, dataset: Dataset, content: str) -> np.ndarray:
    import torch

    if content_of(recipe, dataset.protocol) != content:
        raise HatelensError("A worker has another embedding, encoder or word list by this name.")
    with _ALONE:
        torch.set_num_threads(1)  # so that sums come out the same on any worker
        detector = restore(*fit_model(recipe, dataset, "cell"))
        return _predict(detector, dataset.split("test")["text"].tolist()).astype(np.float32)


def _predict(detector: Detector, texts: list[str]) -> np.ndarray:
    """Models on one frozen encoder share its vectors for the test posts too."""
    from ..models.encoder import EncoderNetwork
    from ..models.encodings import encode
    from ..models.network import post_logits

    network, recipe = getattr(detector, "network", None), detector.card.recipe
    if isinstance(network, EncoderNetwork) and not recipe.fine_tuned:
        return expit(post_logits(network, encode(network.encoder, texts, recipe.layer)))
    return detector.predict(texts)
