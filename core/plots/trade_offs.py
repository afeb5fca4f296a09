"""Charts of what methods and remedies do to a gap. Each takes one kind of error's trade-offs."""

from itertools import chain, cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..evaluation.titles import ERROR_TITLES, variant_title
from .audit import Shown
from .theme import (
    GREY,
    GROUPS,
    SPREADS,
    SYMBOLS,
    faded,
    figure,
    labels,
    quality_axis,
    ticks,
    upright,
    whiskers,
)


def gap_against_quality(rows: pd.DataFrame) -> go.Figure:
    """A mark for each variant, in the colour of its bars. The baseline is a star."""
    colours, symbols = cycle(GROUPS), chain(["star"], cycle(SYMBOLS))
    low, high = (100 * rows[end].clip(-1, 1) for end in ("gap_low", "gap_high"))
    traces = [
        go.Scatter(
            x=100 * row["gap"].to_numpy(),
            y=row["macro_f1"].to_numpy(),
            mode="markers",
            name=labels([variant_title(variant)], 32)[0],
            marker={"color": colour, "symbol": symbol, "size": 13},
            error_x=whiskers(100 * row["gap"], low[row.index], high[row.index], faded(colour, 0.4)),
            hovertemplate="Gap %{x:.1f}, macro-F1 %{y:.1%}",
        )
        for (variant, row), colour, symbol in zip(
            rows.groupby("variant", sort=False), colours, symbols, strict=False
        )
    ]
    title = "Gap, in percentage points"
    return figure(
        traces,
        380,
        xaxis={"title": title, "zeroline": False},
        yaxis=quality_axis(rows["macro_f1"]),
        shapes=[upright(0)],
    )


def both_groups(rows: pd.DataFrame, shown: Shown = str) -> go.Figure:
    """The two groups' rates under each variant. Dashes stand at the baseline's."""
    places, first = np.arange(len(rows)), rows.iloc[0]
    ends = rows[["rate", "other_rate"]].assign(gap=np.nan).to_numpy().ravel()
    line = {"color": faded(GREY, 0.5), "width": 3}
    traces = [
        go.Scatter(
            x=ends, y=places.repeat(3), mode="lines", line=line, showlegend=False, hoverinfo="skip"
        )
    ]
    sides = {"rate": ("group", "circle"), "other_rate": ("other", "circle-open")}
    traces += [
        go.Scatter(
            x=rows[rate].to_numpy(),
            y=places,
            mode="markers+text",
            name=labels([shown(first[group])], 32)[0],
            marker={"color": GROUPS[-1], "symbol": symbol, "size": 12, "line": {"width": 2}},
            text=[f"{share:.1%}" for share in rows[rate]],
            textposition="top center",
            textfont={"size": 12},
            cliponaxis=False,
            hoverinfo="skip",
        )
        for rate, (group, symbol) in sides.items()
    ]
    low, high = np.nanmin(ends), np.nanmax(ends)
    room = 0.15 * (high - low) + 0.001
    xaxis = {"tickformat": "~%", "range": [low - room, high + room], "zeroline": False}
    return figure(
        traces,
        120 + 44 * len(rows),
        xaxis=xaxis | {"title": ERROR_TITLES[first["outcome"]]},
        yaxis=ticks(map(variant_title, rows["variant"]))
        | {"range": [len(rows) - 0.5, -0.8], "zeroline": False, "showgrid": False},
        meta=SPREADS,
        shapes=[upright(first[rate], faded(GREY, 0.5)) for rate in ("rate", "other_rate")],
    )
