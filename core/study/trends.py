"""Sun's Tables 4 and 5: a study's error rates, and its gaps, against its embeddings' bias."""

from collections.abc import Iterator
from itertools import product

import pandas as pd

from ..bias.metrics import HEADLINE, METRICS
from ..datasets.groups import TARGET
from ..detectors.card import THRESHOLD
from ..fairness.contrasts import adjusted
from ..fairness.rates import FEWEST_POSTS, OUTCOMES
from ..fairness.trends import trend

UNIT = ["model", "embedding", "variant"]  # what has one value of a metric
Tables = dict[str, pd.DataFrame]


def trend_tables(predictions: pd.DataFrame, tables: Tables, wald: bool) -> Tables:
    scored = predictions.dropna(subset="p_hate")
    marked = scored.assign(wrong=(scored["p_hate"] >= THRESHOLD) != scored["label"])
    overall = (
        marked.groupby(["dataset", "label", *UNIT])["wrong"]
        .agg(errors="sum", n="size")
        .reset_index()
    )
    fourth, fifth = [], []
    for (model, bias), measured in tables["table-1"].groupby(["model", "bias"], sort=False):
        for dataset, metric in product(predictions["dataset"].unique(), HEADLINE):
            fairness = -(measured[metric] - METRICS[metric].fair).abs()
            units = measured[UNIT].assign(fairness=fairness, dataset=dataset).dropna()
            about = {"dataset": dataset, "model": model, "bias": bias, "metric": metric}
            if units["variant"].nunique() < 2:
                continue
            for outcome, label in OUTCOMES.items():
                counts = units.assign(label=label).merge(overall)
                fourth.append(
                    about | {"outcome": outcome, "units": len(counts)} | trend(counts, None, wald)
                )
            if "table-3" in tables:
                fifth += [about | row for row in _gaps(units, tables, wald)]
    found = {"table-4": fourth, "table-5": fifth}
    return {name: adjusted(pd.DataFrame(rows), "dataset") for name, rows in found.items() if rows}


def _gaps(units: pd.DataFrame, tables: Tables, wald: bool) -> Iterator[dict]:
    """Each target against the reference of Table 3."""
    units = units.assign(by=TARGET)
    counts = units.merge(tables["rates"]).rename(
        columns={"n": "posts", "fn": "errors", "fn_verdicts": "n"}
    )
    usable = counts[counts["n_hate"] >= FEWEST_POSTS].groupby("group")
    sides = {group: side.reset_index(drop=True) for group, side in usable}
    references = units[["dataset", "by"]].head(1).merge(tables["table-3"])["reference"]
    if (reference := next(iter(references), None)) in sides:
        for group in (name for name in sides if name != reference):
            about = {"group": group, "reference": reference, "units": len(sides[group])}
            yield about | trend(sides[group], sides[reference], wald)
