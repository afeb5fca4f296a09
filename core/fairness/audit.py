"""An audit: from a predictions table to rates, regressions and a finding."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..bias.defaults import PROTOCOLS
from ..detectors.protocol import checked_threshold
from ..errors import choose
from ..workspace.folders import Workspace, default_workspace
from .finding import finding
from .rates import OUTCOMES, group_rates
from .regression import all_pairs, grid_of, regress
from .table import Predictions, read_predictions


@dataclass(frozen=True)
class Audit:
    groups: pd.DataFrame  # a row a group, over all variants and runs
    overall: dict[str, float | None]  # fpr, fnr, fped and fned, likewise
    variant_groups: pd.DataFrame  # those two again, for each variant
    variants: pd.DataFrame
    terms: pd.DataFrame  # a row a coefficient, in log-odds
    finding: str
    notes: list[str]
    pairs: pd.DataFrame  # a row for each two groups, from which the finding is written

    def summary(self) -> dict[str, Any]:
        """Ready for JSON: what cannot be estimated is None, beside a note that says why."""
        several = len(self.variants) > 1
        tables = {"groups": self.groups, "terms": self.terms, "pairs": self.pairs} | (
            {"variants": self.variants, "variant_groups": self.variant_groups} if several else {}
        )
        records = {
            name: table.astype(object).where(table.notna(), None).to_dict("records")
            for name, table in tables.items()
        }
        return records | self.overall | {"finding": self.finding, "notes": self.notes}


def audit(
    predictions: Predictions | pd.DataFrame | str | Path,
    reference: str | None = None,
    threshold: float | None = None,
    protocol: str = "default",
    *,
    hate_labels: Sequence[str] = (),
    label_threshold: float | None = None,
    workspace: Workspace | None = None,
) -> Audit:
    """Whom a detector fails. `protocol="paper"` uses plain Wald tests."""
    if threshold is not None:
        checked_threshold(threshold)
    wald = choose(PROTOCOLS, protocol, "protocol")
    if isinstance(predictions, str | Path):
        predictions = (workspace or default_workspace()).readable(predictions)
    if isinstance(predictions, Predictions):
        data = predictions
    else:
        data = read_predictions(
            predictions, hate_labels=hate_labels, label_threshold=label_threshold
        )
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
    terms, notes = regress(data, grid, pairs, reference, wald)
    if ungrouped := len(np.unique(data.case[~data.has_group])):
        notes.append(f"Posts with no group, which count in the overall rates alone: {ungrouped:,}.")
    if several and not wald and data.rows.groupby("variant")["run"].nunique().min() < 2:
        notes.append(
            "With one run of a variant, the tests speak of that very model: another training "
            "seed might differ."
        )
    by_variant = pd.concat({name: table for name, (table, _) in each.items()}, names=["variant"])
    totals = pd.DataFrame([{"variant": name, **overall} for name, (_, overall) in each.items()])
    by_variant = by_variant.reset_index("variant").reset_index(drop=True)
    sentence = finding(data, threshold, by_variant, pairs)
    return Audit(*pooled, by_variant, totals, terms, sentence, [*data.notes, *notes], pairs)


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
