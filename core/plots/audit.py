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
    rate, table = f"{outcome}r", result.variant_groups
    groups = table.groupby("group", sort=False).agg(
        size=(SIZES[outcome], "max"), rate=(rate, "max")
    )
    groups = groups.assign(number=range(len(groups)), judged=groups["size"] >= FEWEST_POSTS)
    groups = groups[groups["size"] > 0]
    groups = groups.sort_values(["judged", "rate"], ascending=False, kind="stable")
    bars: list[go.Bar] = []
    values: list[str] = []
    places: list[float] = []
    lines = []
    for (variant, rows), overall, colour, pattern in zip(
        table.groupby("variant", sort=False), result.variants[rate], cycle(GROUPS), cycle(PATTERNS)
    ):
        rows = rows.set_index("group").loc[groups.index]
        notes = [
            f"{wrong:,.0f} of {total:,.0f}{note and ': ' + str(note)}"
            for wrong, total, note in rows[
                [outcome, f"{outcome}_verdicts", f"{outcome}_note"]
            ].to_numpy()
        ]
        places += list(np.arange(len(rows)) + offset(len(bars), len(result.variants), 0.8))
        values += [f"{share:.1%}" if pd.notna(share) else "" for share in rows[rate]]
        bars.append(
            go.Bar(
                x=rows[rate].to_numpy(),
                y=np.arange(len(rows)),
                orientation="h",
                name=labels([variant_title(variant)], 40)[0],
                marker={
                    "color": colour,
                    "opacity": np.where(rows[SIZES[outcome]] < FEWEST_POSTS, 0.15, 0.5),
                    "pattern": {"shape": pattern, "fillmode": "overlay", "solidity": 0.15},
                },
                error_x=whiskers(rows[rate], rows[f"{rate}_low"], rows[f"{rate}_high"], colour),
                customdata=groups["number"].tolist(),
                hovertext=notes,
                hovertemplate="%{x:.1%}, %{hovertext}",
            )
        )
        if pd.notna(overall):
            lines.append(upright(overall, colour if len(result.variants) > 1 else GREY))
    names = [
        f"{name} ({size:,})"
        for name, size in zip(labels(map(shown, groups.index)), groups["size"], strict=True)
    ]
    rows_axis = {"ticktext": names, "range": [len(names) - 0.5, -0.5], "showgrid": False}
    reach = 1.02 * max(0.01, table[f"{rate}_high"].max(), result.variants[rate].max())
    xaxis = {"tickformat": "~%", "range": [0, reach], "showgrid": True, "tickangle": 0}
    return figure(
        [*bars, value_column(reach, places, values)],
        90 + max(3, len(groups)) * (14 + 14 * len(bars)),
        xaxis=xaxis | _in_view(names),
        margin={"l": 8, "r": 52, "t": 28, "b": 8},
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
    axes = {"xaxis": {"title": label}, "yaxis": {"title": "Macro-F1", "tickformat": ".1%"}}
    return figure(traces, 340, showlegend=True, meta=SPREADS, **axes)
