"""Each kind of result as HTML, and as a figure. `display.py` leads here."""

from dataclasses import replace
from functools import singledispatch
from html import escape
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from .bias.movement import word_movement
from .bias.order import in_column_order
from .bias.wordlists import Bias, load_word_list
from .detectors.protocol import Explanation
from .embeddings.embedding import Embedding
from .errors import HatelensError, choose
from .evaluation.quality import Evaluation
from .evaluation.titles import ERROR_TITLES
from .explain.sentences import percent
from .fairness.audit import Audit
from .fairness.comparison import TESTED, Comparison
from .fairness.trade_offs import judgements
from .plots import embeddings, post, quality
from .plots.audit import error_rates
from .plots.export import on_paper
from .plots.report import table_html
from .plots.shading import full_push, shaded
from .plots.theme import GROUP_NAMED
from .study.findings import conclusion, figures_of
from .study.saved import Study

_POST_STYLE = f"""<style>
.hatelens .post {{ font-size: 1.2em; line-height: 2; white-space: pre-wrap }}
.hatelens .post span {{ border-radius: .25em; padding: .1em }}
.hatelens .to-hate {{ border-bottom: 3px solid }}
.hatelens .to-non-hate {{ border-bottom: 2px dotted }}
.hatelens .post .names-group {{ box-shadow: inset 0 0 0 2px {GROUP_NAMED}; padding: .1em .3em }}
</style>"""
MOST_ROWS = 60


def _block(lead: str, table: pd.DataFrame, notes: list[str]) -> str:
    if len(table) > MOST_ROWS:
        notes = [f"These are the first {MOST_ROWS} of {len(table):,} rows.", *notes]
    small = f"<p><small>{escape(' '.join(notes))}</small></p>" if notes else ""
    return f"<p>{escape(lead)}</p>{table_html(table.head(MOST_ROWS))}{small}"


@singledispatch
def as_html(result: Any) -> str:
    """For a result whose own line says it all."""
    return f"<p>{escape(repr(result)[1:-1])}</p>"


@as_html.register
def _(result: Explanation) -> str:
    words = shaded(result.text, result, full_push([result]))
    return (
        f'{_POST_STYLE}<div class="hatelens"><b>{result.prediction}</b>. The probability of hate '
        f"is {escape(percent(result.p_hate))}.{words}<small>Orange words push toward hate, and "
        "blue ones away. A group's name has a green outline.</small></div>"
    )


@as_html.register
def _(result: Audit) -> str:
    rates = result.variant_groups.filter(regex="^(variant|group|n|f[pn]r.*)$")
    lead = " ".join([result.finding, *judgements(result.trade_offs).values()])
    return _block(lead, rates, result.notes)


@as_html.register
def _(result: Evaluation) -> str:
    summary = result.summary
    rows = [(name, summary[name], *ends) for name, ends in summary["intervals"].items()]
    table = pd.DataFrame(rows, columns=["measure", "value", "low", "high"])
    lead = "{model} on {n:,} posts of {dataset}, with 95% intervals.".format(**summary)
    return _block(lead, table, summary["notes"])


@as_html.register
def _(result: Comparison) -> str:
    return _block(result.finding, result.table, result.notes)


@as_html.register
def _(result: Study) -> str:
    table = result.tables.get("trade-offs", result.table)
    return _block(conclusion(result), table, [*result.notes, repr(result)[1:-1] + "."])


def as_figure(result: object, **options: Any) -> go.Figure:
    return on_paper(_figure(result, **options))


@singledispatch
def _figure(result: object) -> go.Figure:
    raise TypeError(f"{type(result).__name__} has no figure")


@_figure.register
def _(result: Explanation) -> go.Figure:
    return post.pushes({"": result}, list(result.words["word"]))[""]


@_figure.register
def _(result: Embedding, bias: Bias = "gender") -> go.Figure:
    original = replace(result, transforms=())
    words = in_column_order(load_word_list(bias), original)
    return embeddings.movement(word_movement(original, result, words), list(words.roles)[-1])


@_figure.register
def _(result: Audit, outcome: str = "fp") -> go.Figure:
    title = choose(ERROR_TITLES, outcome, "outcome")
    return error_rates(result, outcome.lower()).update_xaxes(title=title)


@_figure.register
def _(result: Evaluation) -> go.Figure:
    return quality.precision_recall(result.predictions)


@_figure.register
def _(result: Comparison, measure: str = "auc") -> go.Figure:
    title = choose(TESTED, measure, "measure")
    return quality.model_scores(result.table, measure.lower(), title)


@_figure.register
def _(result: Study, title: str = "") -> go.Figure:
    """The first of the report's figures whose title holds these words."""
    figures = {k: v for name in result.tables for k, v in figures_of(result, name).items()}
    for name, figure in figures.items():
        if title.lower() in name.lower():
            return figure
    raise HatelensError(
        f"No figure of this study has that title. It has: {'; '.join(figures) or 'none'}."
    )
