"""Charts of one post's explanation.

Each function draws a chart for each model that it is given, by name, with the same rows and scale.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..detectors.protocol import Explanation
from ..explain.sentences import percent
from .theme import (
    CLASSES,
    GREY,
    GROUP_NAMED,
    HATE,
    NON_HATE,
    faded,
    figure,
    labels,
    ticks,
    upright,
    value_column,
)

Charts = dict[str, go.Figure]
MOST_WORDS = 20
_HATCHED = {"shape": "/", "solidity": 0.15, "fillmode": "overlay"}


def pushes(models: Mapping[str, Explanation], words: Sequence[str]) -> Charts:
    """The starting point and each word's contribution, which add up to the logit."""
    places = _weightiest(models.values())
    names = ["(starting point)", *(words[place] for place in places)]
    values = {name: [e.constant, *e.scores[places, 2]] for name, e in models.items()}
    if len(places) < len(words):
        names.append("(all other words)")
        for name, explanation in models.items():
            values[name].append(explanation.logit - sum(values[name]))
    reach = 1.05 * max(1.0, np.abs(list(values.values())).max())
    xaxis = {"title": "← non-hate · push · hate →", "range": [-reach, reach]}
    charts = {}
    for name, explanation in models.items():
        push = np.array(values[name])
        is_name = explanation.is_plain_name
        kinds = np.where(push > 0, "toward hate", "toward non-hate").astype(object)
        kinds[[row for row, place in enumerate(places, 1) if is_name[place]]] = "names a group"
        kinds[0] = "starting point"
        colours = {
            "toward hate": HATE,
            "toward non-hate": NON_HATE,
            "names a group": GROUP_NAMED,
            "starting point": GREY,
        }
        bars = [
            go.Bar(
                x=push[kinds == kind],
                y=np.flatnonzero(kinds == kind),
                orientation="h",
                name=kind,
                showlegend=kind == "names a group",
                marker={"color": colour, "pattern": _HATCHED if kind == "names a group" else None},
                hovertemplate="%{x:+.2f}",
            )
            for kind, colour in colours.items()
        ]
        charts[name] = _rows(name, bars, names, 22, xaxis, barmode="overlay", showlegend=True)
    return charts


def attributions(models: Mapping[str, Explanation], words: Sequence[str]) -> Charts:
    """Each word's closeness to each space. A negative cosine is not close, and has no bar."""
    places = _weightiest(models.values())
    reach = 1.05 * max(e.scores[places, :2].max(initial=0.1) for e in models.values())
    xaxis = {"title": "Closeness (mean cosine)", "range": [0, reach]}
    is_name = next(iter(models.values())).names_group
    names = [f"{words[place]} (group)" if is_name[place] else words[place] for place in places]
    charts = {}
    for name, explanation in models.items():
        bars = [
            go.Bar(
                x=cosines.clip(min=0),
                orientation="h",
                name=f"to the {side} space",
                marker={"color": colour, "pattern": None if side == "hate" else _HATCHED},
                customdata=cosines,
                hovertemplate="%{customdata:.3f}",
            )
            for (side, colour), cosines in zip(
                CLASSES.items(), explanation.scores[places, :2].T, strict=True
            )
        ]
        charts[name] = _rows(name, bars, names, 28, xaxis, hovermode="y")
    return charts


def anchor_maps(
    models: Mapping[str, Explanation],
    words: Sequence[str],
    anchors: Mapping[str, tuple[list[str], list[str]]],
) -> Charts:
    """Each word's cosine to each anchor, hate's and then non-hate's, in the class's colour."""
    places = _weightiest(models.values())
    cosines = {name: e.cosines[places].T for name, e in models.items() if e.cosines is not None}
    highest = max(values.max(initial=0.1) for values in cosines.values())
    bare = {"showgrid": False, "zeroline": False}
    xaxis = (
        ticks(words[place] for place in places)
        | bare
        | {"tickangle": -90, "tickfont": {"size": 12}}
    )
    charts = {}
    for name, values in cosines.items():
        hate, non_hate = anchors[name]
        sides = np.split(np.arange(len(values)), [len(hate)])
        maps = [
            go.Heatmap(
                z=values[rows],
                y=rows,
                zmin=0,
                zmax=highest,
                name=side,
                xgap=1,
                ygap=1,
                colorscale=[faded(colour, 0.03), colour],
                hovertemplate="cosine %{z:.3f}",
                showscale=False,
            )
            for (side, colour), rows in zip(CLASSES.items(), sides, strict=True)
        ]
        charts[name] = _rows(name, maps, hate + non_hate, 19, xaxis)
    return charts


def swaps(models: Mapping[str, pd.DataFrame], thresholds: Mapping[str, float]) -> Charts:
    """What-if scores, a row a group, in the first model's order."""
    order = next(iter(models.values()))[["group", "original"]]
    names = order["group"] + np.where(order["original"], " (as typed)", "")
    xaxis = {"title": "Probability of hate", "range": [0, 1], "tickformat": ".0%", "dtick": 0.5}
    charts = {}
    for name, scores in models.items():
        table = order.merge(scores, how="left")
        bars = go.Bar(
            x=table["p_hate"],
            orientation="h",
            marker={
                "color": np.where(table["p_hate"] >= thresholds[name], HATE, NON_HATE),
                "pattern": {"shape": np.where(table["original"], "x", ""), "fillmode": "overlay"},
            },
            customdata=labels(table["text"], 90),
            hovertemplate="%{customdata}<extra></extra>",
        )
        values = value_column(1, np.arange(len(table)), map(percent, table["p_hate"]))
        line = upright(thresholds[name])
        charts[name] = _rows(
            name, [bars, values], names, 20, xaxis, shapes=[line], showlegend=False
        )
    return charts


def _weightiest(explanations: Iterable[Explanation]) -> list[int]:
    """The places of the words that push hardest in any of the models, in the order of the post."""
    weights = np.max([abs(explanation.scores[:, 2]) for explanation in explanations], axis=0)
    return sorted(np.argsort(-weights, kind="stable")[:MOST_WORDS].tolist())


def _rows(
    model: str, traces: list[Any], names: Sequence[str], pitch: int, xaxis: dict, **layout: Any
) -> go.Figure:
    """A chart with a row of `pitch` pixels for each name, so that a phone can show every label."""
    rows = {"range": [len(names) - 0.5, -0.5], "showgrid": False, "zeroline": False}
    return figure(
        traces,
        130 + pitch * len(names),
        title={
            "text": labels([model], 40)[0],
            "font": {"size": 15},
            "x": 0,
            "y": 1,
            "pad": {"t": 8},
        },
        margin={"l": 8, "r": 44, "t": 56, "b": 8},
        xaxis=xaxis | {"automargin": True, "fixedrange": True},
        yaxis=ticks(names, 30) | rows | {"fixedrange": True},
        bargap=0.25,
        **layout,
    )
