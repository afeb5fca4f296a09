"""A report as one self-contained HTML page, with slurs masked. An audit's quotes no post."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, FileSystemLoader
from plotly.offline import get_plotlyjs

from .. import __version__
from ..datasets.groups import DIALECT, NAMED
from ..datasets.titles import dataset_title, grouping_title
from ..errors import HatelensError
from ..evaluation.titles import ERROR_TITLES, heading, variant_title, with_titles
from ..fairness.audit import Audit
from ..fairness.contrasts import ALPHA
from ..fairness.trade_offs import judgements
from ..tables.p_values import with_readable_p
from ..text.mask import mask
from ..workspace.files import ASSETS, atomic_write
from .audit import error_rates
from .export import on_paper
from .trade_offs import both_groups, gap_against_quality

ABOUT_AUCS = (
    "An AUC is how often a hateful post scores above a non-hate one: 1 is perfect, and 0.5 is "
    "chance. Subgroup AUC compares a group's posts with each other. A low BPSN AUC means that its "
    "non-hate posts score like others' hate, and a low BNSP AUC that its hate scores like others' "
    "non-hate."
)
_CAVEATS = [
    "An audit speaks of this data and its labels, and never says why a gap is there.",
    "No clear gap is not proof that there is none: look at the width of the intervals.",
]
_ON_GROUPING = {
    DIALECT: "Dialect describes a text, and never a person's race.",
    NAMED: "Groups were found by a list of names. A post may name one without attacking it.",
}
MOST_PAIRS = 200


@dataclass(frozen=True)
class Section:
    title: str
    about: str
    table: pd.DataFrame
    figures: Mapping[str, go.Figure] = field(default_factory=dict)


def render(
    title: str,
    findings: Sequence[str],
    sections: Sequence[Section],
    caveats: Sequence[str],
    facts: Mapping[str, str],
) -> str:
    environment = Environment(loader=FileSystemLoader(ASSETS), autoescape=True)
    environment.filters.update(drawn=_chart, tabled=_table)
    return environment.get_template("report.html").render(
        title=title,
        findings=list(map(mask, findings)),
        sections=sections,
        caveats=list(map(mask, caveats)),
        facts=facts,
        plotly=get_plotlyjs(),
    )


def _chart(figure: go.Figure) -> str:
    config = {"displaylogo": False, "toImageButtonOptions": {"format": "svg"}}
    return on_paper(figure).to_html(full_html=False, include_plotlyjs=False, config=config)


def _table(table: pd.DataFrame) -> str:
    return table_html(with_titles(with_readable_p(table)).rename(columns=heading))


def table_html(table: pd.DataFrame) -> str:
    masked = with_readable_p(table).map(lambda cell: mask(cell) if isinstance(cell, str) else cell)
    return masked.to_html(index=False, na_rep="", border=0, float_format="{:z.3f}".format)


def audit_report(result: Audit) -> str:
    origin, about = result.data.origin, result.about
    models = ", ".join(map(variant_title, result.data.variants))
    bars = {
        title: error_rates(result, outcome, mask)
        for outcome, title in ERROR_TITLES.items()
        if result.groups[f"{outcome}r"].notna().any()
    }
    clear = result.pairs[result.pairs["p_adjusted"] < ALPHA].sort_values("p", kind="stable")
    sections = [
        Section(
            "Error rates by group",
            "Lower and level is fair. In brackets: the number of posts. Lines are 95% intervals, "
            "and dashes are a model's rate over all posts.",
            result.variant_groups.filter(regex="^(variant|group|n_.*|f[pn]r.*)$"),
            bars,
        ),
        *_trade_off_sections(result.trade_offs),
        Section(
            "Over all groups",
            "FPED and FNED add up the groups' gaps in false flags and in missed hate, and 0 is "
            "fair. Each bias AUC is a power mean over the groups, which weighs the worst most.",
            result.variants.merge(result.aucs),
        ),
        Section("Bias AUCs", ABOUT_AUCS, result.group_aucs),
        Section(
            "Pairs of groups that clearly differ",
            f"After Holm's correction for all pairs; the clearest {MOST_PAIRS} at most. The "
            "coefficient is the difference in log-odds of error.",
            clear.head(MOST_PAIRS).drop(columns=["baseline", "note"]).dropna(axis=1, how="all"),
        ),
    ]
    facts = {
        "Data": origin.about,
        "Models": models,
        "Grouped by": grouping_title(origin.by),
        "Judged at": about["judged_at"],
        "Command": result.command,
        "Version": f"hatelens {__version__}",
    }
    on_grouping = [_ON_GROUPING[origin.by]] if origin.by in _ON_GROUPING else []
    return render(
        f"An audit of {models or 'a detector'} on {dataset_title(origin.data)}",
        [result.finding, *judgements(result.trade_offs).values()],
        [section for section in sections if len(section.table)],
        [*result.notes, *on_grouping, *_CAVEATS],
        facts,
    )


def _trade_off_sections(table: pd.DataFrame) -> list[Section]:
    return [
        Section(
            f"{ERROR_TITLES[outcome]}, at equal recall",
            "The baseline's clearest gap, under each model. Its cost is the fall in macro-F1.",
            rows,
            {
                "The gap against quality": gap_against_quality(rows),
                "Who gains": both_groups(rows, mask),
            },
        )
        for outcome, rows in (table.groupby("outcome", sort=False) if len(table) else [])
    ]


def save_report(result: Audit, path: str | Path) -> None:
    """Write an audit as one HTML file, with its charts, its caveats and its command.

    >>> save_report(audit(predict(detector, posts)), "audit.html")
    """
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise HatelensError(f"A report is a web page, so {path.name} must end in .html.")
    with atomic_write(path) as scratch:
        scratch.write_bytes(audit_report(result).encode(errors="replace"))
