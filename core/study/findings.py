"""What a study found, in a sentence and in plots."""

import pandas as pd
import plotly.graph_objects as go

from ..fairness.contrasts import ALPHA, adjusted
from ..plots.audit import forest
from .saved import Study
from .tables import SERIES

ERRORS = {"fp": "false positives", "fn": "false negatives"}


def gap_changes(study: Study) -> pd.DataFrame:
    """Every test of whether a method changes a gap, corrected for the whole study."""
    tables = [study.tables[name] for name in ("table-2", "table-3") if name in study.tables]
    if not tables:
        return pd.DataFrame()
    terms = pd.concat(tables, ignore_index=True).query("kind == 'group:variant'").dropna(subset="p")
    return adjusted(terms, "kind")


def conclusion(study: Study) -> str:
    changes = gap_changes(study)
    if changes.empty:
        best = study.table.loc[study.table["macro_f1"].idxmax()]
        return (
            f"No gap between groups was tested. The best of {len(study.table)} cells is "
            f"{best['model']} on {best['dataset']}, with a macro-F1 of {best['macro_f1']:.2%}."
        )
    reach = (changes["high"] - changes["coef"]).median()
    clear, hinted = (changes[["p_adjusted", "p"]] < ALPHA).sum()
    return (
        f"Debiasing clearly changed {clear or 'none'} of the {len(changes):,} gaps between groups "
        f"and their reference that could be tested. Before correction {hinted or 'none'} seem "
        f"changed, where chance alone could give {ALPHA * len(changes):.0f}. Half of the intervals "
        f"are wider than ±{reach:.2f} in log-odds, so a smaller change would often go unseen."
    )


def forests(name: str, table: pd.DataFrame) -> dict[str, go.Figure]:
    """A table's forest plots, by title."""
    if name in ("table-2", "table-3"):
        changes = table[table["kind"] == "group:variant"].dropna(subset="coef")
        keys = [
            *(
                key
                for key in SERIES
                if key in table and (key == "dataset" or table[key].nunique() > 1)
            ),
            "by",
            "outcome",
            "reference",
        ]
        return {
            f"{', '.join(names)}: change in {ERRORS[outcome]}, against {reference}": forest(rows)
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
