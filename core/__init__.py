"""hatelens: debias embeddings, train hate speech detectors, and explain their verdicts.

Names load on first use, so that work on embeddings never waits for torch.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "HatelensError": "errors",
    "load_dataset": "datasets.dataset",
    "load_embedding": "embeddings.catalogue",
    "debias": "bias.methods",
    "measure_bias": "bias.metrics",
    "compare_methods": "bias.costs",
    "nearest": "embeddings.explore",
    "Anchors": "models.recipe",
    "load_detector": "models.store",
    "list_models": "models.store",
    "train": "models.training",
    "classify": "models.predictions",
    "predict": "models.predictions",
    "evaluate": "models.predictions",
    "lexicon": "explain.lexicon",
    "what_if": "explain.whatif",
    "propose_anchors": "explain.anchors",
    "explanation_quality": "explain.quality",
    "run_study": "study.run",
    "open_study": "study.saved",
}
__all__ = [*_HOMES, "audit"]


def __getattr__(name: str) -> Any:
    if name == "audit":  # both a folder and, when called, its main function
        return import_module(".audit", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
