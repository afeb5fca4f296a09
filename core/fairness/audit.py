"""An audit: from a predictions table to rates, regressions and a finding."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..bias.defaults import PROTOCOLS
from ..detectors.protocol import THRESHOLD, checked_threshold
from ..display import Displayed
from ..errors import HatelensError, choose
from ..evaluation.predictions import SWAPPED
from ..evaluation.titles import variant_title
from ..tables.writing import records_of
from ..workspace.folders import Workspace, default_workspace
from .aucs import bias_aucs
from .finding import finding, percent
from .rates import OUTCOMES, flip_rates, group_rates
from .regression import all_pairs, grid_of, references, regress
from .table import Predictions, read_predictions
from .trade_offs import trade_offs


@dataclass(frozen=True, repr=False)
class Audit(Displayed):
    groups: pd.DataFrame  # a row a group, over all variants and runs
    overall: dict[str, float | None]  # fpr, fnr, fped and fned, likewise
    variant_groups: pd.DataFrame  # those two again, for each variant
    variants: pd.DataFrame  # with its threshold and, if groups were swapped, its flip rate
    _regress: Callable[[], pd.DataFrame]
    finding: str
    notes: list[str]
    pairs: pd.DataFrame  # a row for each two groups, from which the finding is written
    trade_offs: pd.DataFrame  # empty, unless several variants are judged at equal recall
    data: Predictions
    threshold: float | None  # None leaves each model the threshold that it has in `data`
    recall: float | None
    command: str  # that makes this very audit

    def __repr__(self) -> str:
        return f"<Audit: {self.finding}>"

    @cached_property
    def terms(self) -> pd.DataFrame:
        """A row a coefficient, in log-odds."""
        return self._regress()

    @cached_property
    def _aucs(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        return bias_aucs(self.data)

    @property
    def group_aucs(self) -> pd.DataFrame:
        """Subgroup, BPSN and BNSP AUC, for each variant and group."""
        return self._aucs[0]

    @property
    def aucs(self) -> pd.DataFrame:
        """For each variant: its AUC, the power means of its groups' three, and Jigsaw's score."""
        return self._aucs[1]

    @property
    def about(self) -> dict[str, str]:
        """What the audit is of, in a few words each."""
        at = "threshold " + ", ".join(f"{t:g}" for t in self.variants["threshold"].unique())
        if self.recall:
            at = f"recall {self.recall:g}"
        origin, models = self.data.origin, ", ".join(self.data.variants)
        return {"dataset": origin.data, "models": models, "by": origin.by, "judged_at": at}

    def summary(self) -> dict[str, Any]:
        """Ready for JSON: what cannot be estimated is None, beside a note that says why."""
        names = ["groups", "terms", "pairs", "variants", "aucs", "group_aucs"]
        if len(self.variants) > 1:
            names += ["variant_groups", "trade_offs"]
        records = {name: records_of(getattr(self, name)) for name in names}
        words = {"finding": self.finding, "notes": self.notes, "command": self.command}
        return records | self.overall | words


def audit(
    predictions: Predictions | pd.DataFrame | str | Path,
    reference: str | None = None,
    threshold: float | None = None,
    protocol: str = "default",
    *,
    recall: float | None = None,
    by: str | None = None,
    score_column: str | None = None,
    hate_labels: Sequence[str] = (),
    label_threshold: float | None = None,
    workspace: Workspace | None = None,
) -> Audit:
    """Whom a detector fails. `protocol="paper"` uses plain Wald tests.

    With `recall`, each run of each variant is judged where it catches that share of hate.

    >>> audit(predict(detector, posts), recall=0.8).groups
    """
    if threshold is not None:
        checked_threshold(threshold)
        if recall is not None:
            raise HatelensError("Give a threshold or a recall, but not both.")
    wald = choose(PROTOCOLS, protocol, "protocol")
    if isinstance(predictions, str | Path):
        predictions = (workspace or default_workspace()).readable(predictions)
    if isinstance(predictions, Predictions):
        data = predictions
    else:
        data = read_predictions(
            predictions, by, None, hate_labels, None, label_threshold, score_column
        )
    command = _command(data, reference, threshold, recall, wald)
    if recall is not None:
        data = data.at_recall(recall)
    errors = data.errors(threshold)
    each = {
        name: group_rates(data, errors, data.variant == v) for v, name in enumerate(data.variants)
    }
    several = len(each) > 1
    pooled = (
        group_rates(data, errors, np.ones(len(errors), bool)) if several else each[data.variants[0]]
    )
    grid = grid_of(data, errors)
    pairs = all_pairs(data, grid, wald)
    against, notes = references(data, grid, reference, wald)
    terms = partial(regress, data, grid, pairs, against, wald)
    if ungrouped := len(np.unique(data.case[~data.has_group])):
        notes.append(f"Posts with no group, which count in the overall rates alone: {ungrouped:,}.")
    if several and not wald and data.rows.groupby("variant")["run"].nunique().min() < 2:
        notes.append(
            "With one run of a variant, the tests speak of that very model: another training "
            "seed might differ."
        )
    by_variant = pd.concat({name: table for name, (table, _) in each.items()}, names=["variant"])
    totals = pd.DataFrame([{"variant": name, **overall} for name, (_, overall) in each.items()])
    totals["threshold"] = data.thresholds(threshold).groupby(data.variant).median()
    if f"{SWAPPED}1" in data.rows:
        totals = totals.join(flip_rates(data, threshold))
    by_variant = by_variant.reset_index("variant").reset_index(drop=True)
    sentence, traded = finding(data, threshold, by_variant, pairs), pd.DataFrame()
    if recall is not None:
        notes += _on_recall(data, totals, recall)
        if several:
            traded = trade_offs(data, errors, grid, pairs)
    return Audit(
        *pooled, by_variant, totals, terms, sentence, [*data.notes, *notes], pairs, traded, data,
        threshold, recall, command,
    )  # fmt: skip


def _command(
    data: Predictions,
    reference: str | None,
    threshold: float | None,
    recall: float | None,
    wald: bool,
) -> str:
    options = ["--reference", reference] if reference else []
    if recall is not None:
        options += ["--recall", f"{recall:g}"]
    if threshold is not None and (threshold != THRESHOLD or data.has_own_thresholds):
        options += ["--threshold", f"{threshold:g}"]
    if wald:
        options += ["--protocol", "paper"]
    return f"{data.origin.command} {shlex.join(options)}".strip()


def _on_recall(data: Predictions, variants: pd.DataFrame, recall: float) -> list[str]:
    notes = [
        f"Each model is judged where it catches {percent(recall)} of this data's hate. Those "
        "thresholds were chosen on the same posts."
    ]
    one_post = 1 / max(1, len(np.unique(data.case[data.rows["label"] == 1])))
    for variant, fnr in variants[["variant", "fnr"]].to_numpy():
        if 1 - fnr > recall + one_post + 0.01:
            name = variant_title(variant) or "it"
            notes.append(f"Many scores tie, so {name} catches {percent(1 - fnr)}.")
    return notes


def mistakes(
    data: Predictions,
    outcome: str,
    group: str,
    threshold: float | None = None,
    variant: str | None = None,
) -> pd.DataFrame:
    """The wrong verdicts behind one group's rate, for one variant or all, the surest first."""
    rows = data.member[data.group == data.groups.index(group)]
    if variant is not None:
        rows = rows[data.variant[rows] == data.variants.index(variant)]
    wrong = data.rows.iloc[rows[data.errors(threshold)[rows]]]
    return wrong[wrong["label"] == OUTCOMES[outcome]].sort_values(
        "p_hate", ascending=outcome == "fn"
    )


def moved(data: Predictions, before: str, after: str) -> pd.DataFrame:
    """The posts that both variants scored, those that moved furthest first: Sun's Table 6."""
    means = data.rows["p_hate"].groupby([data.case, data.rows["variant"]]).mean().unstack()
    table = data.rows.groupby(data.case)[["post", "label", "group"]].first()
    table = table.assign(
        before=means[before], after=means[after], change=means[after] - means[before]
    )
    return table.dropna(subset="change").sort_values(
        "change", key=abs, ascending=False, kind="stable"
    )
