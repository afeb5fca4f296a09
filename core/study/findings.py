"""What a study found, in a sentence and in plots."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from ..datasets.titles import by_grouping
from ..evaluation.titles import cell_title, variant_title
from ..fairness.contrasts import ALPHA, adjusted
from ..fairness.trade_offs import judgements
from ..plots.audit import forest
from ..plots.trade_offs import both_groups, gap_against_quality
from .saved import Study
from .tables import SERIES

ERRORS = {"fp": "false flags", "fn": "missed hate"}


def gap_changes(study: Study) -> pd.DataFrame:
    """Every test of whether a method changes a gap, corrected for the whole study."""
    tables = [study.tables[name] for name in ("table-2", "table-3") if name in study.tables]
    if not tables:
        return pd.DataFrame()
    terms = pd.concat(tables, ignore_index=True).query("kind == 'group:variant'").dropna(subset="p")
    return adjusted(terms, "kind")


def trade_offs_by_series(study: Study) -> dict[str, pd.DataFrame]:
    """The rows of `trade-offs` for each data set, model and grouping, by title."""
    if (table := study.tables.get("trade-offs")) is None:
        return {}
    keys = [*_telling_apart(table), "by"]
    return {_series_title(keys, names): rows for names, rows in table.groupby(keys, sort=False)}


def _series_title(keys: list[str], names: Sequence[str]) -> str:
    """The last key is the grouping."""
    return ", ".join([*map(cell_title, keys[:-1], names), by_grouping(names[-1])])


def _telling_apart(table: pd.DataFrame) -> list[str]:
    return [k for k in SERIES if k in table and (k == "dataset" or table[k].nunique() > 1)]


def flips_sentence(study: Study, rows: pd.DataFrame) -> str:
    """On the flip rates that go with one series' trade-offs, if any post names a group."""
    keys = rows.filter([*SERIES, "by"]).head(1)
    rates = keys.merge(study.tables["overall"]).set_index("variant").get("flip_rate")
    if rates is None or rates.isna().any():
        return ""
    each = ", ".join(f"{rate:.1%} with {variant_title(name)}" for name, rate in rates.items())
    return f"Verdicts that flip when the group named is swapped: {each}."


def conclusion(study: Study) -> str:
    for title, rows in trade_offs_by_series(study).items():
        start = f"On {title}, every model is judged at {rows['recall'].iloc[0]:.0%} recall."
        return " ".join([start, *judgements(rows).values(), flips_sentence(study, rows)]).strip()
    changes = gap_changes(study)
    if changes.empty:
        best = study.table.loc[study.table["macro_f1"].idxmax()]
        return (
            f"No gap between groups was tested. The best of {len(study.table)} models is "
            f"{cell_title('model', best['model'])} on {cell_title('dataset', best['dataset'])}, "
            f"with a macro-F1 of {best['macro_f1']:.2%}."
        )
    reach = (changes["high"] - changes["coef"]).median()
    cause = "Debiasing or a remedy" if study.record["config"].get("remedies") else "Debiasing"
    clear, hinted = (changes[["p_adjusted", "p"]] < ALPHA).sum()
    return (
        f"{cause} clearly changed {clear or 'none'} of the {len(changes):,} gaps between groups "
        f"that could be tested. Taken one at a time, {hinted or 'none'} seem changed, and chance "
        f"alone would give about {ALPHA * len(changes):.0f}. A change of under {reach:.2f} in "
        "log-odds would often go unseen."
    )


def figures_of(study: Study, name: str) -> dict[str, go.Figure]:
    """A table's plots, by title."""
    table = study.tables[name]
    if name == "trade-offs":
        plots = {"the gap against quality": gap_against_quality, "who gains": both_groups}
        return {
            f"{title}: {ERRORS[outcome]}, {what}": plot(rows)
            for title, series in trade_offs_by_series(study).items()
            for outcome, rows in series.groupby("outcome", sort=False)
            for what, plot in plots.items()
        }
    if name in ("table-2", "table-3"):
        changes = table[table["kind"] == "group:variant"].dropna(subset="coef")
        keys = [*_telling_apart(table), "by", "outcome", "reference"]
        return {
            f"{_series_title(keys[:-2], names)}: {ERRORS[outcome]}, against {reference}": forest(
                rows
            )
            for (*names, outcome, reference), rows in changes.groupby(keys, sort=False)
        }
    return {}


def bias_and_quality(study: Study, dataset: str, bias: str) -> pd.DataFrame:
    """Table 1's rows for a bias, with the mean and deviation of macro-F1 over seeds."""
    keys = ["model", "embedding", "variant"]
    cells = study.table[study.table["dataset"] == dataset].groupby(keys)["macro_f1"]
    measured = study.tables["table-1"]
    return measured[measured["bias"] == bias].merge(
        cells.agg(macro_f1="mean", deviation="std").reset_index()
    )
