"""The bias metrics. To add one, write a function of a Probe, and list it here."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from ..embeddings.embedding import Embedding
from ..errors import choose
from ..workspace.folders import Workspace
from . import sentiment_metrics, stereotype_metrics
from .coverage import coverage
from .defaults import PROTOCOLS
from .order import in_standard_order
from .probe import DRAWS, Probe
from .wordlists import Bias, load_word_list


@dataclass(frozen=True)
class Metric:
    label: str
    measure: Callable[[Probe], np.ndarray | None]  # a value a weighting; None if it does not apply
    fair: int
    meaning: str
    test: Callable[[Probe], float] | None = None


METRICS = {
    "mac": Metric(
        "MAC", stereotype_metrics.mac, 1, "How far identity words lie from stereotyped roles."
    ),
    "ba": Metric(
        "BA", stereotype_metrics.ba, 0, "How alike the steps from each group to its own roles are."
    ),
    "ba_contrast": Metric(
        "BA contrast",
        stereotype_metrics.ba_contrast,
        0,
        "Whether roles differ in the direction that the groups do.",
    ),
    "rnsa": Metric(
        "RNSA",
        sentiment_metrics.rnsa,
        0,
        "Whether one group's words lean positive (+) or negative (−).",
    ),
    "weat": Metric(
        "WEAT",
        stereotype_metrics.weat,
        0,
        "How cleanly roles sort by group, however small the lean.",
        stereotype_metrics.weat_p,
    ),
    "rnsb": Metric("RNSB", sentiment_metrics.rnsb, 0, "How unevenly identity words seem negative."),
    "rnd": Metric("RND", stereotype_metrics.rnd, 0, "How much nearer all roles lie to one group."),
    "ect": Metric(
        "ECT", stereotype_metrics.ect, 1, "Whether the groups rank the roles in the same order."
    ),
    "ripa": Metric(
        "RIPA", stereotype_metrics.ripa, 0, "How far all roles lie along the steps between groups."
    ),
    "direct_bias": Metric(
        "Direct bias",
        stereotype_metrics.direct_bias,
        0,
        "How much of a role lies in the bias direction.",
    ),
}
HEADLINE = ("mac", "ba", "ba_contrast", "rnsa")


def measure_bias(
    embedding: Embedding,
    bias: Bias = "gender",
    protocol: str = "default",
    metrics: Iterable[str] = METRICS,
    *,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """A row a metric: its `value` (None where it does not apply), and the `fair` value.

    `low` and `high` are a 95% interval over the choice of words, and `p` is WEAT's. The table's
    `attrs` list the words that are `missing`, and those `composed` from their pieces.

    >>> measure_bias(vectors, "gender", metrics=["mac", "ba_contrast"])
    """
    probe, rows = make_probe(embedding, bias, protocol, workspace), {}
    for name in metrics:
        metric = choose(METRICS, name, "metric")
        figures: list = [None, metric.fair, None, None, None]
        if (values := metric.measure(probe)) is not None:
            p = metric.test(probe) if metric.test else None
            figures = [float(values[0]), metric.fair, *interval(values), p]
        rows[name] = figures
    columns = ["value", "fair", "low", "high", "p"]
    table = pd.DataFrame(list(rows.values()), list(rows), columns, dtype=object)
    table.attrs = asdict(coverage(embedding, probe.words, probe.paper))
    return table


def drivers(
    embedding: Embedding,
    bias: Bias,
    metric: str,
    protocol: str = "default",
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """How much less fair each word or defining set makes a metric than it is without it."""
    probe = make_probe(embedding, bias, protocol, workspace)
    chosen = choose(METRICS, metric, "metric")
    values = chosen.measure(probe)
    if values is None:
        return pd.DataFrame(columns=["words", "effect"])
    unfair = np.abs(values[: 1 + len(probe.parts)] - chosen.fair)
    table = pd.DataFrame({"words": map(" / ".join, probe.parts), "effect": unfair[0] - unfair[1:]})
    table = table[table["effect"].abs() > 1e-9]
    return table.sort_values("effect", key=abs, ascending=False, ignore_index=True)


def make_probe(
    embedding: Embedding, bias: Bias, protocol: str, workspace: Workspace | None
) -> Probe:
    words = in_standard_order(load_word_list(bias, workspace), embedding)
    return Probe(embedding, words, choose(PROTOCOLS, protocol, "protocol"), workspace)


def interval(values: np.ndarray) -> tuple[float, float]:
    """The middle 95% of the bootstrap's draws, among a value for each of a probe's weightings."""
    low, high = np.quantile(values[-DRAWS:], [0.025, 0.975]).tolist()
    # Where a value is at the end of its range, every draw can lie to one side of it.
    return min(low, float(values[0])), max(high, float(values[0]))
