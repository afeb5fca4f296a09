"""Charts of word scores over a corpus."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from .theme import CLASSES, GREY, SYMBOLS, faded, figure, labels, tint


def sunburst(table: pd.DataFrame) -> go.Figure:
    """Class, nearest anchor, word. A word's sector has the id `word N`, N being its row's label.

    Ids come from places, never from words, and sizes from magnitudes summed upward: Plotly draws
    nothing if an id repeats, or if a parent's value is less than its children's.
    """
    sectors: list[tuple[str, str, Any, float, str, str]] = []
    for side, words in table.groupby("leans"):
        colour, top = CLASSES[str(side)], max(words["bias_score"].abs().max(), 1e-9)
        sectors.append((str(side), "", side, 0, colour, f"{len(words)} words"))
        for number, (anchor, near) in enumerate(words.groupby("anchor")):
            parent = f"{side} {number}"
            sectors.append(
                (parent, str(side), anchor, 0, tint(colour, 0.75), f"anchor of {len(near)} words")
            )
            for row, word, score, count in near[["word", "bias_score", "count"]].itertuples():
                size = abs(score) / top
                about = f"bias score {score:+.3f}, used {count:,} times"
                sectors.append(
                    (
                        f"word {row}",
                        parent,
                        word,
                        0.4 + size,
                        tint(colour, 0.2 + 0.35 * size),
                        about,
                    )
                )
    ids, parents, names, sizes, colours, notes = zip(*sectors, strict=True)
    trace = go.Sunburst(
        ids=ids,
        parents=parents,
        labels=labels(names, 16),
        values=sizes,
        branchvalues="remainder",
        marker={"colors": colours, "line": {"width": 1, "color": faded(GREY, 0.35)}},
        leaf={"opacity": 1},
        hovertext=notes,
        hoverinfo="label+text",
        insidetextfont={"color": "#12141C"},
        insidetextorientation="radial",
    )
    return figure([trace], 600, margin={"l": 0, "r": 0, "t": 0, "b": 0})


def scatter(table: pd.DataFrame) -> go.Figure:
    """Hate against non-hate attribution. Each cell of a coarse grid labels its commonest word."""
    cells = [pd.cut(table[axis], bins) for axis, bins in {"non_hate": 7, "hate": 10}.items()]
    named = table.groupby(cells, observed=True)["count"].idxmax()
    traces = [
        go.Scatter(
            x=words["non_hate"],
            y=words["hate"],
            name=f"leans {side}",
            mode="markers+text",
            text=labels(words["word"].where(words.index.isin(named), "")),
            textposition="top center",
            marker={"color": faded(CLASSES[str(side)], 0.55), "symbol": symbol, "size": 7},
            hovertext=labels(words["word"]),
            hoverinfo="text+x+y",
        )
        for (side, words), symbol in zip(table.groupby("leans"), SYMBOLS, strict=False)
    ]
    axes = {
        "xaxis": {"title": "Mean non-hate attribution"},
        "yaxis": {"title": "Mean hate attribution"},
    }
    return figure(traces, 520, **axes)
