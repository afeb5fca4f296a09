"""A detector's verdicts as tables, and how good they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..datasets.dataset import Dataset, load_dataset
from ..datasets.groups import grouped
from ..datasets.tables import TEXT_COLUMNS, find_column, texts_of, with_columns
from ..errors import HatelensError
from ..progress import Progress, silent
from ..text import fingerprint, is_blank
from .detector import THRESHOLD, Detector, verdicts
from .recipe import Card

Verdicts = dict[str, list]  # plain columns, for the rows that have a text


def classify(
    detector: Detector,
    posts: str | Sequence[str] | pd.DataFrame,
    *,
    text_column: str | None = None,
    explain: bool = False,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The input's columns, then `text`, `prediction` and `p_hate`; with `explain`, `words` too.

    A table's row with no text stays, with no verdict. Its columns are never overwritten: one
    whose name is needed gets the suffix `_input`.
    """
    if isinstance(posts, pd.DataFrame):
        table = posts.reset_index(drop=True)
    else:
        table = pd.DataFrame({"text": [posts] if isinstance(posts, str) else list(posts)})
    texts = texts_of(table, text_column)
    if (all if isinstance(posts, pd.DataFrame) else any)(map(is_blank, texts)) or not texts:
        raise HatelensError("The text is empty. Type a post to classify.")
    return with_verdicts(table, text_column, judged(detector, texts, explain, progress))


def judged(
    detector: Detector, texts: list[str], explain: bool, progress: Progress = silent
) -> Verdicts:
    rows = [row for row, text in enumerate(texts) if not is_blank(text)]
    filled = [texts[row] for row in rows]
    if not explain:
        return {"row": rows, "p_hate": detector.predict(filled, progress).tolist()}
    explanations = detector.explain(filled, progress)
    return {
        "row": rows,
        "p_hate": [e.p_hate for e in explanations],
        "constant": [float(e.constant) for e in explanations],
        "words": [e.records() for e in explanations],
    }


def with_verdicts(table: pd.DataFrame, text_column: str | None, found: Verdicts) -> pd.DataFrame:
    table, results = table.reset_index(drop=True), pd.DataFrame(found).set_index("row")
    results.insert(0, "prediction", verdicts(results["p_hate"]))
    results = results.reindex(table.index)
    if find_column(table, [text_column] if text_column else TEXT_COLUMNS) != "text":
        results.insert(0, "text", texts_of(table, text_column))
    return with_columns(table, results)


def dataset_for(card: Card, source: str, **options: Any) -> Dataset:
    """The data set with the model's positive class, and with its splits if it learned from it."""
    same = card.dataset == source.lower() or source.endswith(card.dataset or "\0")
    return load_dataset(source, card.positive, card.protocol if same else "publisher", **options)


def predict(
    detector: Detector,
    dataset: Dataset,
    split: str = "test",
    progress: Progress = silent,
    by: str | None = None,
) -> pd.DataFrame:
    """The predictions table: `post`, `label` (the truth), `p_hate`, `group`, `variant`, `run`.

    Posts that the model learned from are left out of a test. `by` groups the posts otherwise than
    by their targets: by `dialect`, by `target_race` or `target_gender`, or by any column.
    """
    posts = unseen(detector, dataset, split)
    table = pd.DataFrame({"post": posts["text"], "label": posts["label"]})
    table["p_hate"] = detector.predict(posts["text"].tolist(), progress)
    group = grouped(posts, by) if by else posts.get("group", "")
    table = table.assign(group=group, variant=detector.card.name, run=0)
    return table.assign(kind=posts["kind"]) if "kind" in posts else table


def unseen(detector: Detector, dataset: Dataset, split: str) -> pd.DataFrame:
    posts = dataset.split(split)
    if split.lower() in ("test", "all"):
        posts = posts[[fingerprint(text) not in detector.card.seen for text in posts["text"]]]
    if posts.empty:
        raise HatelensError(
            f"{detector.card.name} learned from all these posts. Test it on others."
        )
    return posts.reset_index(drop=True)


def caveats(card: Card, dataset: Dataset, left_out: int) -> list[str]:
    notes = []
    if dataset.positive != card.positive:
        notes.append(
            f"The model learned '{card.positive}', but these posts are labelled for "
            f"'{dataset.positive}'."
        )
    if left_out:
        notes.append(f"Posts that the model learned from, left out: {left_out:,}.")
    return notes


def confusion(predictions: pd.DataFrame, threshold: float = THRESHOLD) -> np.ndarray:
    """Counts: a row for each true class and a column for each verdict, non-hate first."""
    cells = 2 * predictions["label"] + (predictions["p_hate"] >= threshold)
    return np.bincount(cells, minlength=4).reshape(2, 2)


def class_f1(counts: np.ndarray) -> dict[str, float]:
    non_hate, hate = 2 * counts.diagonal() / (counts.sum(axis=0) + counts.sum(axis=1)).clip(min=1)
    return {"f1_hate": float(hate), "f1_non_hate": float(non_hate)}


def scores(predictions: pd.DataFrame) -> dict[str, float]:
    counts = confusion(predictions)
    right, true, said = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    present = true + said > 0
    bins = predictions.groupby((predictions["p_hate"] * 10).astype(int).clip(upper=9))
    gaps = (bins["p_hate"].sum() - bins["label"].sum()).abs()
    return {
        "accuracy": float(right.sum() / counts.sum()),
        "macro_precision": float((right / said.clip(min=1))[present].mean()),
        "macro_recall": float((right / true.clip(min=1))[present].mean()),
        "macro_f1": sum(class_f1(counts).values()) / int(present.sum()),
        "calibration_error": float(gaps.sum() / counts.sum()),  # ECE, in ten bins
    }


def worst(predictions: pd.DataFrame, count: int = 20) -> pd.DataFrame:
    """The mistakes that the model was surest of."""
    wrong = predictions[(predictions["p_hate"] >= THRESHOLD) != predictions["label"]]
    return wrong.loc[(wrong["p_hate"] - wrong["label"]).abs().nlargest(count).index]


@dataclass(frozen=True)
class Evaluation:
    predictions: pd.DataFrame
    summary: dict[str, Any]

    def by_kind(self) -> pd.DataFrame:
        """Accuracy for each type of case, in a test suite such as HateCheck."""
        table = self.predictions
        right = (table["p_hate"] >= THRESHOLD) == table["label"]
        return right.groupby(table["kind"]).agg(n="size", accuracy="mean").reset_index()


def evaluate(
    detector: Detector, dataset: Dataset, split: str = "test", progress: Progress = silent
) -> Evaluation:
    predictions = predict(detector, dataset, split, progress)
    card = detector.card
    notes = caveats(card, dataset, len(dataset.split(split)) - len(predictions))
    about = {
        "model": card.name,
        "dataset": dataset.name,
        "split": split,
        "positive": dataset.positive,
    }
    counts = {"n": len(predictions), "confusion": confusion(predictions).tolist()}
    return Evaluation(predictions, scores(predictions) | about | counts | {"notes": notes})
