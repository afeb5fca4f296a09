"""Whether debiasing changed a metric by more than the choice of words does."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..embeddings.embedding import Embedding
from ..errors import choose
from ..workspace.folders import Workspace
from .metrics import METRICS, interval, make_probe
from .wordlists import WordList

MOST_DECIMALS = 5
SMALLEST = 10**-MOST_DECIMALS  # a smaller change is float32's rounding


def bias_change(
    original: Embedding,
    debiased: Embedding,
    words: WordList,
    protocol: str = "default",
    metrics: Iterable[str] = METRICS,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """A row for each metric that applies: `before`, `after`, and the `gain` towards fair.

    `low` and `high` are the gain's 95% interval. It is paired: each draw weighs the words alike
    for both embeddings. The `verdict` names a direction only if the interval excludes 0.
    """
    probes = [make_probe(vectors, words, protocol, workspace) for vectors in (original, debiased)]
    rows = {}
    for name in metrics:
        metric = choose(METRICS, name, "metric")
        before, after = map(metric.measure, probes)
        if before is not None and after is not None:
            gains = _distance(before, metric.fair) - _distance(after, metric.fair)
            low, high = interval(gains)
            rows[name] = [before[0], after[0], gains[0], low, high, _verdict(low, high)]
    columns = ["before", "after", "gain", "low", "high", "verdict"]
    return pd.DataFrame(list(rows.values()), list(rows), columns)


def _distance(values: np.ndarray, fair: float) -> np.ndarray:
    """From fair, on the side where the metric itself lies.

    Folding each draw by its own sign would turn noise into a distance, so that bringing noise to
    exactly 0 would count as a sure gain.
    """
    return np.sign(values[0] - fair) * (values - fair)


def _verdict(low: float, high: float) -> str:
    if low > SMALLEST:
        return "fairer"
    if high < -SMALLEST:
        return "less fair"
    return "no change" if max(high, -low) <= SMALLEST else "no clear change"


def decimals(change: pd.Series) -> int:
    """Three, or as many as it takes for a row's figures to show the direction of its verdict."""
    if change["verdict"] in ("fairer", "less fair"):
        nearest = min(abs(change["low"]), abs(change["high"]))
        return max(3, int(np.ceil(-np.log10(nearest))))
    return 3
