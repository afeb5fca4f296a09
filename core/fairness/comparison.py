"""Several models on several data sets: one table, and a paired test of every two models."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from ..datasets.dataset import Data, as_dataset
from ..datasets.titles import dataset_title
from ..detectors.protocol import Detector, with_threshold
from ..detectors.store import model_title
from ..display import Displayed
from ..errors import HatelensError, listed
from ..evaluation.measures import Measured
from ..evaluation.predictions import predict, predictions_in, side_by_side, subjects
from ..evaluation.quality import Evaluation, evaluation_of, measured
from ..progress import Progress, silent
from .contrasts import ALPHA, Columns, adjusted, estimate, no_estimate
from .rates import FEWEST_POSTS, TOO_FEW

TESTED = {"auc": "AUC", "macro_f1": "Macro-F1"}
_TEST = ["dataset", "measure", "model", "other", "difference", "low", "high", "p", "note"]


@dataclass(frozen=True, repr=False)
class Comparison(Displayed):
    evaluations: list[Evaluation]  # of each model on each data set
    tests: pd.DataFrame  # a row for each data set, measure and two models; `model` is ahead
    notes: list[str]
    command: str

    def __repr__(self) -> str:
        return f"<Comparison: {self.finding}>"

    @property
    def table(self) -> pd.DataFrame:
        """A row for each model on each data set. `beats` lists those whose AUC is clearly lower."""
        clear = self.tests[(self.tests["measure"] == "auc") & (self.tests["p_adjusted"] < ALPHA)]
        beaten = clear.groupby(["dataset", "model"])["other"].agg(", ".join)
        rows = []
        for summary in (evaluation.summary for evaluation in self.evaluations):
            row = {key: summary[key] for key in ("dataset", "model", "n")}
            for name in TESTED:
                low, high = summary["intervals"].get(name, (None, None))
                row |= {name: summary[name], f"{name}_low": low, f"{name}_high": high}
            row |= {key: summary[key] for key in ("average_precision", "accuracy", "threshold")}
            rows.append(row | {"beats": beaten.get((row["dataset"], row["model"]), "")})
        return pd.DataFrame(rows).astype(dict.fromkeys(["auc", "auc_low", "auc_high"], float))

    @property
    def finding(self) -> str:
        sentences = []
        for dataset, rows in self.table.dropna(subset="auc").groupby("dataset", sort=False):
            best = rows.loc[rows["auc"].idxmax()]
            tests = self.tests.query("dataset == @dataset and measure == 'auc'")
            mine = tests[tests["model"] == best["model"]]
            close = mine.loc[~(mine["p_adjusted"] < ALPHA), "other"].map(model_title)
            if len(rows) == 1:
                said = f"an AUC of {best['auc']:.3f}"
            elif len(close):
                said = (
                    f"the highest AUC ({best['auc']:.3f}), but is not clearly above {listed(close)}"
                )
            else:
                said = f"clearly the highest AUC ({best['auc']:.3f})"
            sentences.append(
                f"On {dataset_title(dataset)}, {model_title(best['model'])} has {said}."
            )
        return " ".join(sentences) or "An AUC needs both hateful and non-hate posts."


def compare_models(
    detectors: Sequence[Detector],
    datasets: Data | Sequence[Data],
    split: str | None = None,
    progress: Progress = silent,
    *,
    score_columns: Sequence[str] = (),
    threshold: float | None = None,
) -> Comparison:
    """Each model on each data set, on the posts that none of them learned from.

    `score_columns` name columns of the data sets that hold other systems' scores.

    >>> compare_models([detector, load_detector("gru")], posts).table
    """
    tables = []
    for dataset in map(as_dataset, datasets if isinstance(datasets, list | tuple) else [datasets]):
        ours = [predict(with_threshold(d, threshold), dataset, split, progress) for d in detectors]
        tables.append(ours + [predictions_in(dataset, column, split) for column in score_columns])
    return comparison_of(tables)


def comparison_of(tables: Sequence[Sequence[pd.DataFrame]]) -> Comparison:
    """From each data set's predictions tables, one for each model."""
    if not tables or not tables[0]:
        raise HatelensError("Give at least one model and one data set.")
    datasets = [each[0].attrs["dataset"] for each in tables]
    for names in (datasets, [table["variant"].iloc[0] for table in tables[0]]):
        if twice := {name for name in names if names.count(name) > 1}:
            raise HatelensError(f"{listed(twice)} stands twice. Give each a name of its own.")
    evaluations, tests, notes = [], [], []
    for dataset, each in zip(datasets, tables, strict=True):
        together = side_by_side(list(each))
        notes += [f"{dataset_title(dataset)}: {note}" for note in together.attrs["notes"]]
        parts = dict(list(together.groupby("variant", sort=False)))
        for part, table in zip(parts.values(), each, strict=True):
            part.attrs = table.attrs
            if left_out := len(table) - len(part):
                note = f"Posts that another model was not tested on, left out: {left_out:,}."
                part.attrs["notes"] = [*table.attrs["notes"], note]
            evaluations.append(evaluation_of(part))
        tests += [{"dataset": dataset} | row for row in _tests(parts)]
    table = pd.DataFrame(tests).rename(columns={"coef": "difference"}).reindex(columns=_TEST)
    named = [word for dataset in datasets for word in ("--dataset", dataset)]
    options = (word for each in tables for t in each for word in t.attrs.get("options", []))
    command = shlex.join(
        ["hatelens", "evaluate", *subjects(tables[0]), *named, *dict.fromkeys(options)]
    )
    return Comparison(evaluations, adjusted(table, "measure"), notes, command)


def _tests(models: dict[str, pd.DataFrame]) -> list[Columns]:
    each, rows = {name: measured(table) for name, table in models.items()}, []
    posts = next(iter(models.values())).drop_duplicates("post")
    fewest = np.bincount(posts["label"], minlength=2).min()
    for measure in TESTED:
        values = {name: found[measure] for name, found in each.items() if measure in found}
        ranked = sorted(values, key=lambda name: -values[name].value)
        for model, other in combinations(ranked, 2):
            about = {"measure": measure, "model": model, "other": other}
            rows.append(about | paired_test(values[model], values[other], fewest))
    return rows


def paired_test(first: Measured, second: Measured, fewest: int) -> Columns:
    """A t-test of the difference, on the same posts. `fewest` are in the smaller class."""
    difference = first.value - second.value
    if fewest < FEWEST_POSTS:
        return no_estimate(f"{TOO_FEW} posts") | {"coef": difference}
    return estimate(difference, max(((first.parts - second.parts) ** 2).sum(), 1e-20), fewest - 1)
