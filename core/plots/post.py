"""Charts of one post's explanation."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from .theme import CLASSES, GREY, HATE, NON_HATE, faded, figure, labels, ticks

MOST_WORDS = 32
_SLANT = {"tickangle": -45}


def _weightiest(words: pd.DataFrame) -> pd.DataFrame:
    return words.loc[words["contribution"].abs().nlargest(MOST_WORDS).index].sort_index()


def attributions(words: pd.DataFrame) -> go.Figure:
    words = _weightiest(words)
    bars = [
        go.Bar(
            y=words[name.replace("-", "_")],
            name=name,
            marker={
                "color": colour,
                "pattern": {
                    "shape": "" if name == "hate" else "/",
                    "solidity": 0.15,
                    "fillmode": "overlay",
                },
            },
            customdata=labels(words["word"]),
            hovertemplate="%{customdata}: %{y:.3f}",
        )
        for name, colour in CLASSES.items()
    ]
    return figure(
        bars, 320, xaxis=ticks(words["word"]) | _SLANT, yaxis={"title": "Attribution"}, bargap=0.25
    )


def anchor_map(
    words: pd.DataFrame, cosines: np.ndarray, anchors: list[str], hate_count: int
) -> go.Figure:
    """Each word's cosine to each anchor, in the colour of the anchor's class."""
    words = _weightiest(words)
    values = cosines[words.index].T
    maps = [
        go.Heatmap(
            z=values[rows],
            y=rows,
            zmin=values.min(),
            zmax=values.max(),
            name=name,
            xgap=1,
            ygap=1,
            colorscale=[faded(colour, 0.03), colour],
            hovertemplate="cosine %{z:.3f}",
            colorbar={"title": name, "len": 0.5, "y": place, "thickness": 10},
        )
        for (name, colour), rows, place in zip(
            CLASSES.items(),
            np.split(np.arange(len(anchors)), [hate_count]),
            (0.75, 0.25),
            strict=True,
        )
    ]
    bare = {"showgrid": False, "zeroline": False}
    yaxis = ticks(anchors) | bare | {"autorange": "reversed"}
    return figure(
        maps, 110 + 19 * len(anchors), xaxis=ticks(words["word"]) | bare | _SLANT, yaxis=yaxis
    )


def swaps(table: pd.DataFrame) -> go.Figure:
    """What-if scores, a bar a group."""
    names = table["group"] + np.where(table["original"], " (as typed)", "")
    bars = go.Bar(
        y=table["p_hate"],
        marker={
            "color": np.where(table["p_hate"] >= 0.5, HATE, NON_HATE),
            "pattern": {"shape": np.where(table["original"], "x", ""), "fillmode": "overlay"},
        },
        customdata=labels(table["text"], 90),
        hovertemplate="%{customdata}<br>%{y:.1%}<extra></extra>",
    )
    yaxis = {"title": "Probability of hate", "range": [0, 1], "tickformat": ".0%"}
    chart = figure([bars], 380, xaxis=ticks(names) | _SLANT, yaxis=yaxis)
    return chart.add_hline(0.5, line={"dash": "dash", "color": GREY})
