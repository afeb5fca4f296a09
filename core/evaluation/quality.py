"""How good a detector's verdicts are."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..datasets.dataset import Dataset
from ..detectors.protocol import Detector, with_threshold
from ..progress import Progress, silent
from .predictions import flagged, predict


@dataclass(frozen=True)
class Evaluation:
    predictions: pd.DataFrame
    summary: dict[str, Any]

    def by_kind(self) -> pd.DataFrame:
        """Accuracy for each type of case, in a test suite such as HateCheck."""
        table = self.predictions
        right = flagged(table) == table["label"]
        return right.groupby(table["kind"]).agg(n="size", accuracy="mean").reset_index()


def evaluate(
    detector: Detector,
    dataset: Dataset,
    split: str | None = None,
    progress: Progress = silent,
    *,
    threshold: float | None = None,
) -> Evaluation:
    """On the test split, or on all of a table that has no splits, less what the model learned."""
    split, detector = split or dataset.audited, with_threshold(detector, threshold)
    predictions = predict(detector, dataset, split, progress)
    summary = quality_scores(predictions) | {
        "model": detector.card.name,
        "dataset": dataset.name,
        "split": split,
        "positive": dataset.positive,
        "threshold": detector.card.threshold,
        "n": len(predictions),
        "no_verdict": predictions.attrs["no_verdict"],
        "confusion": confusion(predictions).tolist(),
        "notes": predictions.attrs["notes"],
    }
    return Evaluation(predictions, summary)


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
