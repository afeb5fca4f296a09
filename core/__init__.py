"""hatelens: debias embeddings, train hate speech detectors, and explain their verdicts.

Names load on first use, so that no work waits for a library that it does not need.

In their examples, `vectors` is `load_embedding("builtin")`, `detector` is `load_detector()`, and
`posts` is a DataFrame with the columns `text` and `label`.
"""

import os
from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# hatelens sends no usage statistics. These libraries would, and read the setting as they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

_MODULES = {
    "HatelensError": "errors",
    "Workspace": "workspace.folders",
    "load_dataset": "datasets.dataset",
    "load_embedding": "embeddings.catalogue",
    "debias": "bias.methods",
    "measure_bias": "bias.metrics",
    "compare_methods": "bias.costs",
    "nearest": "embeddings.explore",
    "Anchors": "detectors.card",
    "load_detector": "detectors.loading",
    "list_models": "detectors.store",
    "train": "training.train",
    "classify": "evaluation.classifying",
    "predict": "evaluation.predictions",
    "evaluate": "evaluation.quality",
    "threshold": "evaluation.thresholds",
    "adapt": "evaluation.adapting",
    "audit": "fairness.audit",
    "compare_models": "fairness.comparison",
    "save_report": "plots.report",
    "save_figure": "plots.export",
    "lexicon": "explain.lexicon",
    "why": "explain.sentences",
    "smallest_change": "explain.removal",
    "what_if": "explain.whatif",
    "propose_anchors": "explain.anchors",
    "explanation_quality": "evaluation.explanations",
    "run_study": "study.run",
    "open_study": "study.saved",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
