"""Charts of word scores over a corpus."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from .theme import (
    ACCENT,
    CLASSES,
    GREY,
    GROUP_NAMED,
    SPREADS,
    SQUARE,
    SYMBOLS,
    faded,
    figure,
    labels,
    ticks,
    tint,
)

COLOURS = CLASSES | {"group": GROUP_NAMED, "neutral": GREY}
NAMES = {
    "hate": "leans hate",
    "non-hate": "leans non-hate",
    "group": "names a group",
    "neutral": "neutral",
}


class Sector(NamedTuple):
    id: str
    parent: str
    label: str
    size: float
    colour: str
    about: str


def sunburst(table: pd.DataFrame) -> go.Figure:
    """Leaning, topic, word. A word's sector has the id `word N`, N being its row's label.

    Ids come from places, never from words, and sizes from magnitudes summed upward: Plotly draws
    nothing if an id repeats, or if a parent's value is less than its children's.
    """
    is_group, push = table["leans"] == "group", table["bias_score"].abs()
    # Both classes share one scale. A name's strength is a probability, and needs none.
    strength = np.sqrt(table["mention"].where(is_group, push / push[~is_group].max()))
    sectors = [
        sector
        for side in ("hate", "group", "non-hate")
        for sector in _wedge(side, table.assign(strength=strength)[table["leans"] == side])
    ]
    ids, parents, names, sizes, colours, notes = zip(*sectors, strict=True)
    trace = go.Sunburst(
        ids=ids,
        parents=parents,
        labels=names,
        values=sizes,
        branchvalues="remainder",
        sort=False,
        marker={"colors": colours, "line": {"width": 1, "color": faded(GREY, 0.35)}},
        leaf={"opacity": 1},
        hovertext=notes,
        hoverinfo="label+text",
        insidetextfont={"color": "#12141C"},
        insidetextorientation="radial",
    )
    return figure([trace], 640, margin={"l": 0, "r": 0, "t": 0, "b": 0}, meta=SQUARE)


def _wedge(side: str, words: pd.DataFrame) -> Iterator[Sector]:
    if words.empty:
        return
    colour, name = COLOURS[side], "<br>".join(NAMES[side].rsplit(" ", 1))
    yield Sector(side, "", name, 0, tint(colour, 0.85), f"{len(words)} shown")
    topics = words.groupby("topic")["strength"].sum().sort_values(ascending=False)
    for number, topic in enumerate(topics.index):
        parent, near = f"{side} {number}", words[words["topic"] == topic]
        yield Sector(parent, side, labels([topic])[0], 0, tint(colour, 0.65), f"{len(near)} shown")
        for row, word in near.sort_values("strength", ascending=False).iterrows():
            label, about = labels([word["word"]], 16)[0], f"bias score {word['bias_score']:+.2f}"
            if side == "group":
                label, about = f"{label} {word['mention']:.0%}", "probability of hate, when named"
            size, shade = 1 + word["strength"], tint(colour, 0.12 + 0.45 * word["strength"])
            yield Sector(
                f"word {row}", parent, label, size, shade, f"{about}; used {word['count']:,} times"
            )


def score_changes(pairs: pd.DataFrame, models: Sequence[str]) -> go.Figure:
    """Each word's bias score in two models. A click gives its row's label as `customdata`."""
    chart = _dumbbells(pairs, "bias_score", models, "+.2f")
    chart.add_vline(0, line={"color": GREY, "width": 1}, layer="below")
    return chart.update_xaxes(title="← hate · bias score · non-hate →", zeroline=False)


def mention_changes(pairs: pd.DataFrame, models: Sequence[str]) -> go.Figure:
    chart = _dumbbells(pairs, "mention", models, ".1%")
    return chart.update_xaxes(title="Probability of hate", tickformat="~%", rangemode="tozero")


def _dumbbells(pairs: pd.DataFrame, column: str, models: Sequence[str], form: str) -> go.Figure:
    places, ends = np.arange(len(pairs)), [pairs[column], pairs[f"{column}_2"]]
    gaps = np.full(len(pairs), np.nan)
    lines = go.Scatter(
        x=np.column_stack([*ends, gaps]).ravel(),
        y=places.repeat(3),
        mode="lines",
        line={"color": faded(GREY, 0.6), "width": 2},
        hoverinfo="skip",
        showlegend=False,
    )
    marks = [
        go.Scatter(
            x=end.to_numpy(),
            y=places,
            mode="markers",
            name=name,
            marker={"color": colour, "symbol": symbol, "size": 11},
            unselected={"marker": {"opacity": 1}},
            customdata=list(pairs.index),
            hovertemplate=f"%{{x:{form}}}",
        )
        for end, name, colour, symbol in zip(
            ends, labels(models), [GREY, ACCENT], SYMBOLS, strict=False
        )
    ]
    rows = ticks(pairs["word"]) | {"range": [len(pairs) - 0.5, -0.5], "zeroline": False}
    return figure([lines, *marks], 110 + 23 * len(pairs), yaxis=rows, xaxis={"automargin": True})


def scatter(table: pd.DataFrame) -> go.Figure:
    """Hate against non-hate attribution. Each cell of a coarse grid labels its commonest word."""
    cells = [pd.cut(table[axis], bins) for axis, bins in {"non_hate": 7, "hate": 10}.items()]
    named = table.groupby(cells, observed=True)["count"].idxmax()
    sides = {side: table[table["leans"] == side] for side in reversed(NAMES)}
    traces = [
        go.Scatter(
            x=words["non_hate"],
            y=words["hate"],
            name=NAMES[side],
            mode="markers+text",
            text=labels(words["word"].where(words.index.isin(named), "")),
            textposition="top center",
            marker={"color": faded(COLOURS[side], 0.55), "symbol": symbol, "size": 7},
            hovertext=labels(words["word"]),
            hoverinfo="text+x+y",
        )
        for (side, words), symbol in zip(sides.items(), SYMBOLS, strict=False)
        if len(words)
    ]
    axes = {
        "xaxis": {"title": "Mean non-hate attribution"},
        "yaxis": {"title": "Mean hate attribution"},
    }
    return figure(traces, 520, meta=SPREADS, **axes)
