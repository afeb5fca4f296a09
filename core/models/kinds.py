"""The kinds of detector. To add one, write a file with two functions and list it here."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Kind:
    """Functions are named, not imported, so that listing kinds does not wait for torch."""

    label: str
    module: str
    train: str = "train"  # (card, training posts, validation posts, progress) -> card, weights
    restore: str = "restore"  # (card, weights) -> Detector
    options: tuple[str, ...] = ()  # the recipe's fields that apply
    paper: str = "fahim"  # whose splits `--protocol paper` means

    def function(self, name: str) -> Callable[..., Any]:
        return getattr(import_module(f".{self.module}", __package__), name)


_SPACE = ("encoder", "anchors")
_DEBIASING = ("bias", "debias", "k", "strength", "frequent")
_GRU = ("embedding", *_DEBIASING, "units", "epochs")

KINDS = {
    "space": Kind(
        "Space Model",
        "space_training",
        "train_space",
        options=(*_SPACE, *_DEBIASING, "frozen", "start", "epochs"),
    ),
    "gru": Kind("GRU", "gru", options=_GRU, paper="sun"),
    "ssm": Kind("SSM", "space_training", "train_ssm", options=_SPACE),
    "semi-ssm": Kind(
        "Semi-SSM",
        "space_training",
        "train_semi_ssm",
        options=(*_SPACE, "inter", "intra", "epochs"),
    ),
    "svm": Kind("TF-IDF SVM", "svm", restore="SvmDetector"),
    "transfer": Kind("Transfer", "baselines", "train_head", "restore_head", ("encoder", "epochs")),
    "zero-shot": Kind("Zero-shot", "baselines", "train_head", "restore_head", ("encoder",)),
}
