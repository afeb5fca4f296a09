"""A study as one self-contained HTML page, and its scores as Markdown."""

import pandas as pd
import regex
from jinja2 import Environment, FileSystemLoader
from plotly.offline import get_plotlyjs
from tabulate import tabulate

from ..tables.p_values import with_readable_p
from ..text.mask import mask
from ..workspace.files import ASSETS
from .findings import conclusion, forests
from .saved import Study
from .tables import CELL, TABLES

MEASURES = {
    "accuracy": "Accuracy",
    "macro_precision": "Macro precision",
    "macro_recall": "Macro recall",
    "macro_f1": "Macro-F1",
}


def html_report(study: Study) -> str:
    """Slurs are masked in it. The tables' own files have the real text."""
    sections = [
        {
            "title": TABLES[name][0],
            "about": TABLES[name][1],
            "plots": {
                title: figure.update_layout(template="plotly_white").to_html(
                    full_html=False, include_plotlyjs=False, config={"displaylogo": False}
                )
                for title, figure in forests(name, table).items()
            },
            "rows": len(table),
            "table": with_readable_p(table)
            .map(lambda cell: mask(cell) if isinstance(cell, str) else cell)
            .to_html(index=False, na_rep="", border=0, float_format="{:z.3f}".format),
        }
        for name in TABLES
        if (table := study.tables.get(name)) is not None
    ]
    page = Environment(loader=FileSystemLoader(ASSETS), autoescape=True).get_template("report.html")
    return page.render(
        record=study.record, conclusion=conclusion(study), sections=sections, plotly=get_plotlyjs()
    )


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
