"""How good a detector's verdicts are."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..datasets.dataset import Data
from ..detectors.protocol import THRESHOLD, Detector, with_threshold
from ..display import Displayed
from ..progress import Progress, silent
from .measures import Measured, accuracy, auc, interval, macro_f1, wilson
from .predictions import OWN_THRESHOLD, flagged, predict


@dataclass(frozen=True, repr=False)
class Evaluation(Displayed):
    predictions: pd.DataFrame
    summary: dict[str, Any]

    def __repr__(self) -> str:
        form = "<Evaluation of {model} on {n:,} posts of {dataset}: macro-F1 {macro_f1:.1%}>"
        return form.format(**self.summary)

    def by_kind(self) -> pd.DataFrame:
        """Accuracy for each type of case, in a test suite such as HateCheck."""
        table = self.predictions
        right = flagged(table) == table["label"]
        return right.groupby(table["kind"]).agg(n="size", accuracy="mean").reset_index()


def evaluate(
    detector: Detector,
    dataset: Data,
    split: str | None = None,
    progress: Progress = silent,
    *,
    threshold: float | None = None,
) -> Evaluation:
    """On the test split, or on all of a table that has no splits, less what the model learned.

    >>> evaluate(detector, posts).summary["auc"]
    """
    return evaluation_of(predict(with_threshold(detector, threshold), dataset, split, progress))


def evaluation_of(predictions: pd.DataFrame) -> Evaluation:
    about = predictions.attrs
    summary = quality_scores(predictions) | ranking_scores(predictions)
    return Evaluation(predictions, summary | {
        "intervals": intervals(predictions, summary["average_precision"]),
        "model": predictions["variant"].iloc[0],
        "dataset": about["dataset"],
        "split": about.get("split"),
        "positive": about.get("positive"),
        "threshold": float(np.max(predictions.get(OWN_THRESHOLD, THRESHOLD))),
        "n": len(predictions),
        "no_verdict": about.get("no_verdict"),
        "confusion": confusion(predictions).tolist(),
        "notes": about["notes"],
    })  # fmt: skip


def measured(predictions: pd.DataFrame) -> dict[str, Measured]:
    """The measures that have a paired test. Copies of a post count as one observation."""
    hate, flags = predictions["label"].to_numpy(bool), flagged(predictions).to_numpy()
    found = {"accuracy": accuracy(hate, flags), "macro_f1": macro_f1(hate, flags)}
    if hate.any() and not hate.all():
        found["auc"] = auc(hate, predictions["p_hate"].to_numpy())
    post = pd.factorize(predictions["post"], sort=True)[0]
    return {
        name: Measured(value, np.bincount(post, parts)) for name, (value, parts) in found.items()
    }


def ranking_scores(predictions: pd.DataFrame) -> dict[str, float | None]:
    """They need no threshold, but posts of both classes."""
    from sklearn.metrics import average_precision_score

    hate, scores = predictions["label"].to_numpy(bool), predictions["p_hate"].to_numpy()
    if hate.all() or not hate.any():
        return {"auc": None, "average_precision": None}
    return {
        "auc": auc(hate, scores).value,
        "average_precision": float(average_precision_score(hate, scores)),
    }


def intervals(predictions: pd.DataFrame, average_precision: float | None) -> dict[str, list[float]]:
    """At 95%. Average precision's takes the hateful posts for its sample (Boyd et al. 2013)."""
    counts = predictions["label"].value_counts()
    found = {
        name: interval(measure, len(predictions) if name == "accuracy" else counts.min())
        for name, measure in measured(predictions).items()
    }
    if average_precision is not None:
        found["average_precision"] = wilson(average_precision, counts[1])
    return {name: [float(low), float(high)] for name, (low, high) in found.items()}


def quality_scores(predictions: pd.DataFrame) -> dict[str, float]:
    from sklearn.metrics import accuracy_score, precision_recall_fscore_support

    truth, verdicts = _truth_and_verdicts(predictions)
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth, verdicts, average="macro", zero_division=0
    )
    bins = predictions.groupby((predictions["p_hate"] * 10).astype(int).clip(upper=9))
    gaps = (bins["p_hate"].sum() - bins["label"].sum()).abs()
    return {
        "accuracy": float(accuracy_score(truth, verdicts)),
        "macro_precision": float(precision),
        "macro_recall": float(recall),
        "macro_f1": float(f1),
        "calibration_error": float(gaps.sum() / len(predictions)),  # ECE, in ten bins
    }


def class_f1(predictions: pd.DataFrame) -> dict[str, float]:
    from sklearn.metrics import f1_score

    f1 = f1_score(*_truth_and_verdicts(predictions), labels=[1, 0], average=None, zero_division=0)
    return {"f1_hate": float(f1[0]), "f1_non_hate": float(f1[1])}


def confusion(predictions: pd.DataFrame) -> np.ndarray:
    """Counts: a row for each true class and a column for each verdict, non-hate first."""
    from sklearn.metrics import confusion_matrix

    return confusion_matrix(*_truth_and_verdicts(predictions), labels=[0, 1])


def worst_mistakes(predictions: pd.DataFrame, count: int = 20) -> pd.DataFrame:
    """The mistakes that the model was surest of."""
    wrong = predictions[flagged(predictions) != predictions["label"]]
    return wrong.loc[(wrong["p_hate"] - wrong["label"]).abs().nlargest(count).index]


def _truth_and_verdicts(predictions: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    return predictions["label"], flagged(predictions).astype(int)
