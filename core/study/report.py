"""A study's results as Markdown."""

import pandas as pd
import regex
from tabulate import tabulate

from .config import Config

KEYS = ["dataset", "encoder", "model"]
MEASURES = {
    "accuracy": "Accuracy",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "macro_f1": "Macro-F1",
}


def report(config: Config, table: pd.DataFrame, skipped: list[str]) -> str:
    keys = [key for key in KEYS if table[key].nunique() > 1] or ["model"]
    means = table.groupby(keys, sort=False).mean(numeric_only=True).reset_index()
    rows = [
        [*(_inert(row[key]) for key in keys), *(_figure(row, measure) for measure in MEASURES)]
        for _, row in means.iterrows()
    ]
    about = f"Per cent on the test split; seeds: {', '.join(map(str, config.seeds))}."
    about += " The paper's figures are in brackets." if config.published else ""
    headers = [*map(str.title, keys), *MEASURES.values()]
    parts = [
        f"# {_inert(config.title)}",
        about,
        tabulate(rows, headers, "github", disable_numparse=True),
    ]
    return "\n\n".join([*parts, *(f"Not run: {_inert(what)}." for what in skipped)])


def _figure(row: pd.Series, measure: str) -> str:
    paper = row.get(f"paper_{measure}")
    return f"{100 * row[measure]:.1f}" + ("" if pd.isna(paper) else f" ({100 * paper:.1f})")


def _inert(text: str) -> str:
    return regex.sub(r"[\\`*_\[\]<>|$]", r"\\\g<0>", " ".join(text.split()))
