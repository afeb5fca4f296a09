"""Charts of an embedding's bias."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..bias.methods import method_title
from .theme import (
    ACCENT,
    GREY,
    GROUPS,
    SPREADS,
    SYMBOLS,
    TURNS,
    faded,
    figure,
    labels,
    ticks,
    value_column,
)


def movement(table: pd.DataFrame, towards: str) -> go.Figure:
    """Each word's place on the bias direction: hollow before debiasing, and solid after."""
    identity = table["role_of"] == ""
    table = table.assign(identity=identity).sort_values(["identity", "before"], ignore_index=True)
    steps = table[["before", "after"]].assign(gap=np.nan).to_numpy().ravel()
    line = {"color": faded(GREY, 0.5), "width": 2}
    traces = [
        go.Scatter(
            x=np.repeat(table.index, 3),
            y=steps,
            line=line,
            mode="lines",
            showlegend=False,
            hoverinfo="skip",
        )
    ]
    traces += [
        go.Scatter(
            x=np.tile(words.index, 2),
            y=np.concatenate([words["after"], words["before"]]),
            mode="markers",
            name=name,
            marker={
                "color": colour,
                "size": 10,
                "symbol": np.repeat([symbol, f"{symbol}-open"], len(words)),
            },
            hovertemplate="%{y:+.3f}<extra></extra>",
        )
        for words, name, colour, symbol in _by_group(table)
    ]
    xaxis = ticks(table["word"]) | {"tickangle": -55, "zeroline": False, "range": [-1, len(table)]}
    yaxis = {
        "title": f"Towards “{labels([towards])[0]}” →",
        "zeroline": True,
        "zerolinecolor": GREY,
        # In steps of 0.2, so that the axis mostly stands still as the marks move.
        "range": np.ceil(5.25 * np.nanmax(abs(steps))) / 5 * np.array([-1, 1]),
    }
    return figure(traces, 360, xaxis=xaxis, yaxis=yaxis, meta=TURNS)


def drivers(table: pd.DataFrame, most: int = 12) -> go.Figure:
    """The words whose presence moves a metric most, away from fair or towards it."""
    table = table.head(most).sort_values("effect")
    bars = go.Bar(
        x=table["effect"].to_numpy(),
        orientation="h",
        marker={"color": np.where(table["effect"] > 0, ACCENT, GREY)},
        hovertemplate="%{x:+.4f}<extra></extra>",
    )
    return figure(
        [bars],
        90 + 22 * len(table),
        xaxis={"title": "← fairer · less fair →"},
        yaxis=ticks(table["words"]),
    )


def trade_off(
    table: pd.DataFrame, metric: str, fair: float, quality: str, names: tuple[str, str]
) -> go.Figure:
    """Each method's distance from fair against its quality, with a sweep of λ from none."""
    table = table.assign(unfair=(table[metric] - fair).abs())
    swept = table["strength"].notna()
    sweep, points = table[swept | (table["method"] == "none")], table[~swept]
    traces = [
        go.Scatter(
            x=sweep["unfair"].to_numpy(),
            y=sweep[quality].to_numpy(),
            mode="lines+markers",
            name="Soft, as λ grows",
            line={"color": GROUPS[1]},
            customdata=sweep["strength"].fillna(0).to_numpy(),
            hovertemplate="λ = %{customdata}",
        ),
        go.Scatter(
            x=points["unfair"].to_numpy(),
            y=points[quality].to_numpy(),
            mode="markers+text",
            name="Other methods",
            text=labels(map(method_title, points["method"])),
            textposition="top center",
            marker={"color": ACCENT, "size": 12, "symbol": "diamond"},
            cliponaxis=False,
        ),
    ]
    xaxis = {"title": f"{names[0]}: distance from fair"}
    return figure(traces, 400, xaxis=xaxis, yaxis={"title": names[1]}, meta=SPREADS)


def walk(table: pd.DataFrame, step: str) -> go.Figure:
    """The words at one step, on axes that fit every step. They glide when the step changes."""
    words = table[table["step"] == step]
    # Of the words that share a row, the first is named to the left of its mark, and so on.
    place = words.groupby("y")["x"].rank(method="first")
    last = place.groupby(words["y"]).transform("max")
    sides = np.select([place == last, place == 1], ["middle right", "middle left"], "top center")
    traces = [
        go.Scatter(
            x=part["x"].tolist(),
            y=part["y"].tolist(),
            mode="markers+text",
            text=labels(part["word"]),
            textposition=part["side"].tolist(),
            name=legend,
            marker={"color": colour, "symbol": symbol, "size": 11},
            hoverinfo="text",
            cliponaxis=False,
        )
        for part, legend, colour, symbol in _by_group(words.assign(side=sides))
    ]
    bare, reach = {"showticklabels": False, "showgrid": False}, 1.5 * table["x"].abs().max()
    return figure(
        traces,
        380,
        xaxis=bare | {"range": [-reach, reach], "zeroline": True, "zerolinecolor": GREY},
        yaxis=bare | {"range": [table["y"].min() - 1, 1], "zeroline": False},
        transition={"duration": 900},
        meta=SPREADS,
    )


def leans(places: pd.Series, marked: np.ndarray, heads: Sequence[str]) -> go.Figure:
    """Each word's place on the bias direction, by its label. The `marked` ones stand out."""
    order = np.argsort(places.to_numpy(), kind="stable")
    places, reach = places.iloc[order], 1.05 * places.abs().max()
    bars = go.Bar(
        x=places.to_numpy(),
        orientation="h",
        marker={"color": np.where(marked[order], ACCENT, faded(GREY, 0.6))},
        hoverinfo="skip",
    )
    values = value_column(reach, np.arange(len(places)), (f"{x:+z.2f}" for x in places))
    first, last = labels([heads[0], heads[-1]])
    return figure(
        [bars, values],
        90 + 26 * len(places),
        xaxis={"title": f"← {first} · lean · {last} →", "range": [-reach, reach]},
        yaxis=ticks(places.index) | {"showgrid": False, "zeroline": False},
        margin={"l": 8, "r": 52, "t": 8, "b": 8},
        showlegend=False,
    )


def _by_group(table: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, str, str, str]]:
    """Each group's roles, and the identity words, with a legend, a colour and a symbol."""
    styles = cycle(zip(GROUPS, SYMBOLS, strict=True))
    for group, words in table.groupby("role_of"):
        name = f"roles of “{labels([group])[0]}”" if group else "identity words"
        yield words, name, *(next(styles) if group else (GREY, "hexagon"))
