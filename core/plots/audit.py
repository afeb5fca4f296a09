"""Charts of an audit: error rates by group, and coefficients as a forest."""

from collections.abc import Callable
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..bias.methods import method_title
from ..embeddings.catalogue import embedding_title
from ..evaluation.titles import variant_title
from ..fairness.audit import Audit
from ..fairness.contrasts import ALPHA
from ..fairness.rates import FEWEST_POSTS, SIZES
from .theme import (
    GREY,
    GROUPS,
    PATTERNS,
    SPREADS,
    SYMBOLS,
    figure,
    labels,
    offset,
    quality_axis,
    ticks,
    upright,
    value_column,
    whiskers,
)

ROWS_IN_VIEW = 24  # a longer chart is scrolled
Shown = Callable[[str], str]  # a group's name as it may be shown


def error_rates(result: Audit, outcome: str, shown: Shown = str) -> go.Figure:
    """A bar for each group and variant, the worst first, and each variant's overall rate.

    A click gives the group's number as `customdata`, and the variant's as the curve's.
    """
    rate, variants = f"{outcome}r", result.data.variants

    def column(name: str) -> np.ndarray:
        return (
            result.variant_groups[name].to_numpy().reshape(len(variants), -1)
        )  # (variants, groups)

    size = column(SIZES[outcome]).max(axis=0)
    order = np.lexsort([-np.fmax.reduce(column(rate)), size < FEWEST_POSTS])
    order = order[size[order] > 0]
    shares, lows, highs, sizes, wrong, verdicts, notes = (
        column(name)[:, order]
        for name in (rate, f"{rate}_low", f"{rate}_high", SIZES[outcome], outcome,
                     f"{outcome}_verdicts", f"{outcome}_note")
    )  # fmt: skip
    rows, overall = np.arange(len(order)), result.variants[rate].to_numpy(float)
    bars, lines = [], []
    for v, (variant, colour, pattern) in enumerate(zip(variants, cycle(GROUPS), cycle(PATTERNS))):
        bars.append(
            go.Bar(
                x=shares[v],
                y=rows,
                orientation="h",
                name=labels([variant_title(variant)], 40)[0],
                marker={
                    "color": colour,
                    "opacity": np.where(sizes[v] < FEWEST_POSTS, 0.15, 0.5),
                    "pattern": {"shape": pattern, "fillmode": "overlay", "solidity": 0.15},
                },
                error_x=whiskers(shares[v], lows[v], highs[v], colour),
                customdata=order.tolist(),
                hovertext=[
                    f"{errors:,.0f} of {total:,.0f}{note and ': ' + note}"
                    for errors, total, note in zip(wrong[v], verdicts[v], notes[v], strict=True)
                ],
                hovertemplate="%{x:.1%}, %{hovertext}",
            )
        )
        if not np.isnan(overall[v]):
            lines.append(upright(overall[v], colour if len(variants) > 1 else GREY))
    reach = 1.02 * np.nanmax([0.01, *highs.ravel(), *overall])
    places = np.concatenate([rows + offset(v, len(bars), 0.8) for v in range(len(bars))])
    values = ("" if np.isnan(share) else f"{share:.1%}" for share in shares.ravel())
    groups = labels(shown(result.data.groups[group]) for group in order)
    names = [f"{group} ({posts:,})" for group, posts in zip(groups, size[order], strict=True)]
    xaxis = {"tickformat": "~%", "range": [0, reach], "showgrid": True, "tickangle": 0}
    rows_axis = {"ticktext": names, "range": [len(names) - 0.5, -0.5], "showgrid": False}
    return figure(
        [*bars, value_column(reach, places, values)],
        70 + max(3, len(names)) * (12 + 16 * len(bars)) + 20 * (len(bars) - 1),
        xaxis=xaxis | _in_view(names),
        margin={"l": 8, "r": 52, "t": 20, "b": 28},
        yaxis=ticks(names) | rows_axis,
        showlegend=len(bars) > 1,
        shapes=lines,
        legend=_legend(names),
    )


def forest(terms: pd.DataFrame, series: str = "variant", shown: Shown = str) -> go.Figure:
    """Log-odds with 95% intervals. A solid mark is clear after correction, and a hollow one not."""
    terms = terms.dropna(subset="coef")
    names = list(terms["group"].unique())
    if len(names) > ROWS_IN_VIEW:
        names = list(terms.sort_values("p", kind="stable")["group"].unique())
    parts = list(terms.groupby(series, sort=False))
    traces = []
    for number, (name, rows) in enumerate(parts):
        colour, symbol = GROUPS[number % len(GROUPS)], SYMBOLS[number % len(SYMBOLS)]
        traces.append(
            go.Scatter(
                x=rows["coef"].to_numpy(),
                y=rows["group"].map(names.index).to_numpy() + offset(number, len(parts)),
                mode="markers",
                name=labels([shown(variant_title(name))], 44)[0],
                marker={
                    "color": colour,
                    "size": 11,
                    "symbol": np.where(rows["p_adjusted"] < ALPHA, symbol, f"{symbol}-open"),
                },
                error_x=whiskers(rows["coef"], rows["low"], rows["high"], colour),
                customdata=rows["p_adjusted"].to_numpy(),
                hovertemplate="%{x:+.2f}, adjusted p = %{customdata:.2g}",
            )
        )
    return figure(
        traces,
        120 + max(2, len(names)) * (18 + 11 * len(parts)),
        xaxis={"title": "← fewer · log-odds of error · more →", "zeroline": False}
        | _in_view(names),
        yaxis=ticks(map(shown, names)) | {"range": [len(names) - 0.5, -0.5], "zeroline": False},
        showlegend=len(parts) > 1 or any(name for name, _ in parts),
        shapes=[upright(0)],
        legend=_legend(names),
    )


def _in_view(rows: list[str]) -> dict:
    """A long chart has its scale at the top."""
    return {"side": "top", "automargin": True} if len(rows) > ROWS_IN_VIEW else {}


def _legend(rows: list[str]) -> dict:
    """Above the chart, and above its scale if that is there too."""
    place = {"yref": "container", "yanchor": "top"} if len(rows) > ROWS_IN_VIEW else {}
    return {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"} | place


def fairness_against_errors(table: pd.DataFrame, metric: str, label: str) -> go.Figure:
    """A mark for each embedding and method: its bias, and its detector's macro-F1."""
    traces = [
        go.Scatter(
            x=rows[metric].to_numpy(),
            y=rows["macro_f1"].to_numpy(),
            mode="markers+text",
            name=labels([embedding_title(name)], 32)[0],
            text=labels(map(method_title, rows["method"])),
            textposition="top center",
            marker={"color": colour, "symbol": symbol, "size": 11},
            error_y={
                "array": rows["deviation"].fillna(0).to_numpy(),
                "color": colour,
                "thickness": 1,
            },
            cliponaxis=False,
        )
        for (name, rows), colour, symbol in zip(
            table.groupby("embedding"), cycle(GROUPS), cycle(SYMBOLS), strict=False
        )
    ]
    axes = {
        "xaxis": {"title": label},
        "yaxis": quality_axis(table["macro_f1"], table["deviation"].fillna(0).max()),
    }
    return figure(traces, 340, showlegend=True, meta=SPREADS, **axes)
