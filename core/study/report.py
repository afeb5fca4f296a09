"""A study as one self-contained HTML page, and its scores as Markdown."""

import pandas as pd
import regex
from tabulate import tabulate

from ..plots.report import Section, render
from .findings import conclusion, figures_of
from .saved import Study
from .tables import CELL, TABLES

MEASURES = {
    "accuracy": "Accuracy",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "macro_f1": "Macro-F1",
}


def html_report(study: Study) -> str:
    record = study.record
    sections = [
        Section(*TABLES[name], study.tables[name], figures_of(study, name))
        for name in TABLES
        if name in study.tables
    ]
    credits = record.get("credits", {})
    facts = {"Command": record["command"]}
    facts |= {
        name: f"{credits.get(name, '')}. sha256 {checksum}"
        for name, checksum in record["data_checksums"].items()
    }
    facts["Versions"] = ", ".join(f"{name} {at}" for name, at in record["versions"].items())
    facts["Configuration"] = "; ".join(
        f"{k}: {v}" for k, v in record.get("config", {}).items() if v
    )
    missing = [f"Not run: {what}. {why}" for what, why in study.skipped.items()]
    return render(record["title"], [conclusion(study), *missing], sections, study.notes, facts)


def markdown_report(study: Study) -> str:
    table = study.table
    keys = [key for key in CELL if key in table and table[key].nunique() > 1] or ["model"]
    means = table.groupby(keys, sort=False).mean(numeric_only=True).reset_index()
    rows = [
        [*(_inert(row[key]) for key in keys), *(_figure(row, measure) for measure in MEASURES)]
        for _, row in means.iterrows()
    ]
    about = f"Per cent on the test split; seeds: {', '.join(map(str, table['seed'].unique()))}."
    if any(table.columns.str.startswith("paper_")):
        about += " The paper's figures are in brackets."
    headers = [*map(str.title, keys), *MEASURES.values()]
    parts = [
        f"# {_inert(study.record['title'])}",
        about,
        tabulate(rows, headers, "github", disable_numparse=True),
    ]
    parts += map(_inert, study.notes)
    return "\n\n".join([*parts, *(f"Not run: {_inert(what)}." for what in study.skipped)]) + "\n"


def _figure(row: pd.Series, measure: str) -> str:
    paper = row.get(f"paper_{measure}")
    return f"{100 * row[measure]:.1f}" + ("" if pd.isna(paper) else f" ({100 * paper:.1f})")


def _inert(text: str) -> str:
    return regex.sub(r"[\\`*_\[\]<>|$]", r"\\\g<0>", " ".join(text.split()))
