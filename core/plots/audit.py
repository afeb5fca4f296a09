"""Charts of an audit: error rates by group, and coefficients as a forest."""

from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..fairness.finding import ALPHA
from .theme import GREY, GROUPS, PATTERNS, SYMBOLS, figure, labels, ticks

MOST_ROWS = 24


def error_rates(table: pd.DataFrame, outcome: str, overall: float | None) -> go.Figure:
    """A bar for each group and variant, with its interval. A click gives its `number`."""
    rate, count = f"{outcome}r", "n_hate" if outcome == "fn" else "n_non_hate"
    sizes = table.groupby("group")[count].max()
    sizes = sizes[sizes > 0].nlargest(MOST_ROWS)
    bars = []
    for (variant, rows), colour, pattern in zip(
        table.groupby("variant", sort=False), cycle(GROUPS), cycle(PATTERNS), strict=False
    ):
        rows = rows.drop_duplicates("group").set_index("group").reindex(sizes.index)
        notes = [
            f"{wrong:,.0f} of {total:,.0f}{note and ': ' + str(note)}"
            for wrong, total, note in rows[
                [outcome, f"{outcome}_verdicts", f"{outcome}_note"]
            ].to_numpy()
        ]
        bars.append(
            go.Bar(
                x=rows[rate].to_numpy(),
                y=np.arange(len(rows)),
                orientation="h",
                name=labels([variant])[0],
                marker={
                    "color": colour,
                    "opacity": np.where(rows[f"{outcome}_note"] == "too few posts", 0.15, 0.5),
                    "pattern": {"shape": pattern, "fillmode": "overlay", "solidity": 0.15},
                },
                error_x=_interval(rows[rate], rows[f"{rate}_low"], rows[f"{rate}_high"], colour),
                customdata=rows["number"].tolist() if "number" in rows else None,
                hovertext=notes,
                hovertemplate="%{x:.1%}, %{hovertext}",
            )
        )
    names = [f"{name} ({size:,})" for name, size in zip(labels(sizes.index), sizes, strict=True)]
    return figure(
        bars,
        90 + max(3, len(sizes)) * (16 + 12 * len(bars)),
        xaxis={"tickformat": ".0%", "rangemode": "tozero", "showgrid": True},
        yaxis=ticks(names) | {"ticktext": names, "autorange": "reversed", "showgrid": False},
        showlegend=len(bars) > 1,
        shapes=[] if overall is None else [_upright(overall)],
    )


def forest(terms: pd.DataFrame, series: str = "variant") -> go.Figure:
    """Log-odds with 95% intervals. A solid mark is clear after correction, and a hollow one not."""
    terms = terms.dropna(subset="coef")
    names = list(terms["group"].unique())[:MOST_ROWS]
    parts = list(terms[terms["group"].isin(names)].groupby(series, sort=False))
    traces = []
    for number, (name, rows) in enumerate(parts):
        colour, symbol = GROUPS[number % len(GROUPS)], SYMBOLS[number % len(SYMBOLS)]
        traces.append(
            go.Scatter(
                x=rows["coef"].to_numpy(),
                y=rows["group"].map(names.index).to_numpy()
                + 0.7 * ((number + 0.5) / len(parts) - 0.5),
                mode="markers",
                name=labels([name], 90)[0],
                marker={
                    "color": colour,
                    "size": 11,
                    "symbol": np.where(rows["p_adjusted"] < ALPHA, symbol, f"{symbol}-open"),
                },
                error_x=_interval(rows["coef"], rows["low"], rows["high"], colour),
                customdata=rows["p_adjusted"].to_numpy(),
                hovertemplate="%{x:+.2f}, adjusted p = %{customdata:.2g}",
            )
        )
    return figure(
        traces,
        120 + max(2, len(names)) * (18 + 11 * len(parts)),
        xaxis={"title": "← fewer errors · log-odds · more errors →", "zeroline": False},
        yaxis=ticks(names) | {"range": [len(names) - 0.5, -0.5], "zeroline": False},
        showlegend=len(parts) > 1 or any(name for name, _ in parts),
        shapes=[_upright(0)],
    )


def fairness_against_errors(table: pd.DataFrame, metric: str, label: str) -> go.Figure:
    """A mark for each embedding and method: its bias, and its detector's macro-F1."""
    traces = [
        go.Scatter(
            x=rows[metric].to_numpy(),
            y=rows["macro_f1"].to_numpy(),
            mode="markers+text",
            name=labels([name], 32)[0],
            text=labels(rows["method"]),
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
    return figure(traces, 340, showlegend=True, **axes)


def _interval(middle: pd.Series, low: pd.Series, high: pd.Series, colour: str) -> dict:
    above, below = (high - middle).to_numpy(), (middle - low).to_numpy()
    return {"array": above, "arrayminus": below, "color": colour, "thickness": 2, "width": 0}


def _upright(x: float) -> dict:
    line = {"dash": "dash", "color": GREY, "width": 1.5}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}
