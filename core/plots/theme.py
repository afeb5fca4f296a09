"""Colours and layout for every chart. Orange and blue stay apart under colour blindness."""

import html
from collections.abc import Iterable
from typing import Any

import numpy as np
import plotly.graph_objects as go

HATE, NON_HATE, ACCENT, GREY = "#DE6420", "#2B86CC", "#7565DC", "#8A8FA0"
GROUP_NAMED = "#159A78"  # a word that names a group
CLASSES = {"hate": HATE, "non-hate": NON_HATE}
GROUPS = ["#7565DC", "#159A78", "#C9579B", "#B08A1E", "#5E7A8A"]
SYMBOLS = ["circle", "diamond", "square", "triangle-up", "cross"]
PATTERNS = ["", "/", ".", "x", "\\"]
# As a layout's `meta`, what the dashboard may do to fit a chart to its width
SPREADS = {"spreads": True}  # move or hide the points' labels, so that none overprints
TURNS = {"turns": True}  # swap the axes, where the words along the bottom have no room
SQUARE = {"square": True}  # make it no higher than it is wide


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity:.2f})"


def tint(colour: str, strength: float) -> str:
    """Paler but opaque, so that dark text on it reads in both themes."""
    red, green, blue = (round(255 - strength * (255 - part)) for part in bytes.fromhex(colour[1:]))
    return f"rgb({red},{green},{blue})"


def labels(texts: Iterable[object], most: int = 24) -> list[str]:
    """Users' words as chart text, which Plotly would otherwise read as HTML."""
    cut = (text if len(text) <= most else text[: most - 1] + "…" for text in map(str, texts))
    return [html.escape(text, quote=False).replace("$", "&#36;") for text in cut]


def ticks(texts: Iterable[object], most: int = 24) -> dict[str, Any]:
    """An axis with a place for each label. As categories, two equal words would merge."""
    names = labels(texts, most)
    return {
        "tickmode": "array",
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "automargin": True,
    }


def figure(traces: list[Any], height: int, **layout: Any) -> go.Figure:
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
    margin = {"l": 8, "r": 8, "t": 28, "b": 8}
    base = {
        "height": height,
        "legend": legend,
        "margin": margin,
        "font": {"size": 14},
        "template": "none",
    }
    return go.Figure(traces, base | layout)


def offset(number: int, count: int, width: float = 0.7) -> float:
    """From the middle of a row to one of the `count` series that share it."""
    return width * ((number + 0.5) / count - 0.5)


def whiskers(middle: Any, low: Any, high: Any, colour: str) -> dict:
    """Intervals as error bars, from three columns of a table."""
    above, below = np.asarray(high - middle), np.asarray(middle - low)
    return {"array": above, "arrayminus": below, "color": colour, "thickness": 2, "width": 0}


def upright(x: float, colour: str = GREY) -> dict:
    line = {"dash": "dash", "color": colour, "width": 1.5}
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}


def value_column(x: float, y: Any, texts: Iterable[str]) -> go.Scatter:
    """The rows' values, in line to the right of `x`, where no bar or line can cross them."""
    written = [f" {text}" for text in labels(texts)]
    return go.Scatter(
        x=[x] * len(written),
        y=y,
        text=written,
        mode="text",
        textposition="middle right",
        textfont={"size": 12},
        hoverinfo="skip",
        showlegend=False,
        cliponaxis=False,
    )


def quality_axis(macro_f1: Any, spread: float = 0) -> dict[str, Any]:
    """It spans two points or more, so that a trifling difference does not fill the chart."""
    low, high = macro_f1.min() - spread, macro_f1.max() + spread
    middle, reach = (low + high) / 2, max(0.01, 0.6 * (high - low))
    return {"title": "Macro-F1", "tickformat": ".1%", "range": [middle - reach, middle + reach]}
