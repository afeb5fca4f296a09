"""From a model's name to a detector. A network is compiled once, and then runs without torch."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..workspace.cache import CacheEntry, remembered_checksum
from ..workspace.files import checksum
from ..workspace.folders import Workspace, default_workspace
from .card import Card, Weights
from .graph import GraphRuntime
from .kinds import DEFAULT_MODEL
from .neural import NeuralDetector, Runtime
from .protocol import Detector
from .readers import Reader
from .store import HUB, model_file, read_weights, read_whole_card, shipped_models

COMPILER = 2  # raise this when a change to a network or to the compiler outdates cached graphs

IN_TORCH = b"torch"  # kept in place of the graph of a network that cannot be compiled


def load_detector(name: str = DEFAULT_MODEL, *, workspace: Workspace | None = None) -> Detector:
    """A shipped or saved model by name, or a Hugging Face classifier as `hf:REPOSITORY`.

    >>> load_detector("gru").predict(["Refugees are welcome here"])
    """
    workspace = workspace or default_workspace()
    if name.startswith(HUB):
        from .networks.classifier import load_classifier

        return load_classifier(name.removeprefix(HUB), workspace)
    path = model_file(name, workspace)
    card = read_whole_card(path)
    if card.recipe.kind == "svm" or os.environ.get("HATELENS_TORCH"):
        return restore(card, read_weights(path), workspace)
    return NeuralDetector(card, _compiled(card, path, workspace))


def restore(card: Card, weights: Weights, workspace: Workspace) -> Detector:
    """A detector from weights in memory. It runs in torch, which suits one that is used once."""
    if card.recipe.kind == "svm":
        from .svm import SvmDetector

        return SvmDetector(card, weights)
    return NeuralDetector(card, _in_torch(card, weights, workspace))


def model_checksum(name: str, workspace: Workspace) -> str:
    """Differs whenever the model of this name would score differently."""
    if name.startswith(HUB):
        from .networks.encoder import revision_of

        source, _, labels = name.removeprefix(HUB).partition("#")
        return f"{revision_of(source, workspace)}#{labels}"
    precision = [bool(os.environ.get(name)) for name in ("HATELENS_FLOAT32", "HATELENS_TORCH")]
    digest = remembered_checksum(model_file(name, workspace), workspace.cache)
    return f"{digest} {COMPILER} {precision}"


def shared_detector(name: str, workspace: Workspace) -> Detector:
    """For a process that runs long: one copy in memory, for all who may see the model."""
    if name.lower() in shipped_models():
        workspace = replace(workspace, visitor="")
    return _remembered(name, workspace, model_checksum(name, workspace))


@lru_cache(12)
def _remembered(name: str, workspace: Workspace, checksum: str) -> Detector:
    return load_detector(name, workspace=workspace)


def _in_torch(card: Card, weights: Weights, workspace: Workspace) -> Runtime:
    from .networks.restoring import restore_network
    from .networks.runtime import inference_runtime

    return inference_runtime(restore_network(card, weights, workspace))


def _compiled(card: Card, path: Path, workspace: Workspace) -> Runtime:
    # Read now, so that gradients come from these weights even if the file is replaced.
    weights, reader = read_weights(path), None
    if card.recipe.kind == "gru":
        from .vectors import VectorReader

        reader = VectorReader(card, workspace)

    def in_torch() -> Runtime:
        return _in_torch(card, weights, workspace)

    quantise = card.recipe.fine_tuned and not os.environ.get("HATELENS_FLOAT32")
    cache = workspace.shared_cache if card.name in shipped_models() else workspace.cache
    entry = cache.entry("graphs", COMPILER, checksum(path), quantise)
    with suppress(Exception):  # it is missing or damaged, and the errors share no base class
        return _open_graph(entry, in_torch, reader)
    with workspace.lock(entry.path.name):
        with suppress(Exception):  # another process may have just compiled it
            return _open_graph(entry, in_torch, reader)
        from .compiler import CannotCompileError, compile_network
        from .networks.restoring import restore_network

        with entry.writing() as scratch:
            try:
                compile_network(restore_network(card, weights, workspace), scratch, quantise)
            except CannotCompileError:
                scratch.write_bytes(IN_TORCH)
    return _open_graph(entry, in_torch, reader)


def _open_graph(
    entry: CacheEntry, in_torch: Callable[[], Runtime], reader: Reader | None
) -> Runtime:
    path = entry.use()
    if path.stat().st_size == len(IN_TORCH) and path.read_bytes() == IN_TORCH:
        return in_torch()
    return GraphRuntime(path, in_torch, reader)
