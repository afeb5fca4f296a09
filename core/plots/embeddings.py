"""Charts of an embedding's bias."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from .theme import ACCENT, GREY, GROUPS, SYMBOLS, faded, figure, labels, ticks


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
    }
    return figure(traces, 360, xaxis=xaxis, yaxis=yaxis)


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
        xaxis={"title": "← fairer · with it · less fair →"},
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
            name="soft, by λ",
            line={"color": GROUPS[1]},
            customdata=sweep["strength"].fillna(0).to_numpy(),
            hovertemplate="λ = %{customdata}",
        ),
        go.Scatter(
            x=points["unfair"].to_numpy(),
            y=points[quality].to_numpy(),
            mode="markers+text",
            name="other methods",
            text=labels(points["method"]),
            textposition=np.resize(["top center", "top center", "bottom center"], len(points)),
            marker={"color": ACCENT, "size": 12, "symbol": "diamond"},
            cliponaxis=False,
        ),
    ]
    return figure(
        traces, 400, xaxis={"title": f"{names[0]}: distance from fair"}, yaxis={"title": names[1]}
    )


def walk(table: pd.DataFrame, step: str) -> go.Figure:
    """The words at one step, with a button that plays them all."""

    def traces(name: str) -> list[go.Scatter]:
        return [
            go.Scatter(
                x=words["x"].tolist(),
                y=words["y"].tolist(),
                mode="markers+text",
                text=labels(words["word"]),
                textposition="middle right",
                name=legend,
                marker={"color": colour, "symbol": symbol, "size": 11},
                hoverinfo="text",
            )
            for words, legend, colour, symbol in _by_group(table[table["step"] == name])
        ]

    pace = {"frame": {"duration": 1700, "redraw": False}, "transition": {"duration": 1100}}
    play = {"label": "▶ Play all", "method": "animate", "args": [None, pace]}
    menu = {
        "type": "buttons",
        "buttons": [play],
        "x": 1,
        "y": 1,
        "yanchor": "bottom",
        "showactive": False,
    }
    bare = {"showticklabels": False, "showgrid": False}
    reach = {"x": 1.3 * table["x"].abs().max() * np.array([-1, 1]), "y": [table["y"].min() - 1, 1]}
    chart = figure(
        traces(step),
        360,
        xaxis=bare | {"range": reach["x"], "zeroline": True, "zerolinecolor": GREY},
        yaxis=bare | {"range": reach["y"], "zeroline": False},
        transition={"duration": 900},
        updatemenus=[menu],
    )
    return chart.update(
        frames=[go.Frame(data=traces(name), name=name) for name in table["step"].unique()]
    )


def _by_group(table: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, str, str, str]]:
    """Each group's roles, and the identity words, with a legend, a colour and a symbol."""
    styles = cycle(zip(GROUPS, SYMBOLS, strict=True))
    for group, words in table.groupby("role_of"):
        name = f"roles of “{labels([group])[0]}”" if group else "identity words"
        yield words, name, *(next(styles) if group else (GREY, "hexagon"))
