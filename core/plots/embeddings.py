"""Charts of an embedding's bias."""

from itertools import cycle

import pandas as pd
import plotly.graph_objects as go

from .theme import GREY, GROUPS, SYMBOLS, faded, figure, labels, ticks


def movement(table: pd.DataFrame, towards: str) -> go.Figure:
    """Each word's place on the bias direction: hollow before debiasing, and solid after."""
    identity = table["role_of"] == ""
    table = table.assign(identity=identity).sort_values(["identity", "before"], ignore_index=True)
    traces, styles = [], cycle(zip(GROUPS, SYMBOLS, strict=True))
    for group, words in table.groupby("role_of"):
        colour, symbol = next(styles) if group else (GREY, "hexagon")
        name = f"roles of “{labels([group])[0]}”" if group else "identity words"
        steps = words[["before", "after"]].assign(gap=None).to_numpy().ravel()
        common = {"legendgroup": name, "name": name, "hovertemplate": "%{y:+.3f}<extra></extra>"}
        traces += [
            go.Scatter(
                x=words.index.repeat(3),
                y=steps,
                mode="lines",
                showlegend=False,
                line={"color": faded(colour, 0.5), "width": 2},
                **common,
            ),
            go.Scatter(
                x=words.index,
                y=words["before"],
                mode="markers",
                showlegend=False,
                marker={"color": colour, "symbol": f"{symbol}-open", "size": 10},
                **common,
            ),
            go.Scatter(
                x=words.index,
                y=words["after"],
                mode="markers",
                marker={"color": colour, "symbol": symbol, "size": 10},
                **common,
            ),
        ]
    xaxis = ticks(table["word"]) | {"tickangle": -55, "zeroline": False, "range": [-1, len(table)]}
    yaxis = {
        "title": f"Towards “{labels([towards])[0]}” →",
        "zeroline": True,
        "zerolinecolor": GREY,
    }
    return figure(traces, 420, xaxis=xaxis, yaxis=yaxis)
