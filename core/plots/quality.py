"""Charts of training, and of how good a detector's verdicts are."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve

from ..datasets.titles import dataset_title
from ..detectors.store import model_title
from .theme import ACCENT, GREY, GROUPS, SYMBOLS, faded, figure, labels, offset, ticks, whiskers

_SHARE = {"range": [-0.03, 1.03], "tickformat": ".0%", "dtick": 0.5, "zeroline": False}


def losses(history: pd.DataFrame) -> go.Figure:
    # Semi-SSM trains once for each pair of penalties, and its runs are laid end to end.
    steps = history[history["stage"] == "Training"]
    steps = steps.assign(epoch=steps["done"] + (steps["done"].diff() < 0).cumsum() * steps["total"])
    traces = [
        go.Scatter(
            x=rows["epoch"],
            y=rows[column],
            name=name,
            mode=mode,
            line={"color": colour},
            showlegend=True,
        )
        for column, name, mode, colour in [
            ("loss", "training", "lines", ACCENT),
            ("validation_loss", "validation", "lines+markers", GROUPS[1]),
        ]
        for rows in [steps.dropna(subset=column)]
    ]
    return figure(
        traces,
        260,
        xaxis={"title": "Epoch", "rangemode": "nonnegative"},
        yaxis={"title": "Loss", "rangemode": "tozero"},
    )


def confusion_matrix(counts: np.ndarray) -> go.Figure:
    names = ["non-hate", "hate"]
    cells = go.Heatmap(
        z=counts,
        x=names,
        y=names,
        texttemplate="%{z:,}",
        textfont={"size": 22},
        showscale=False,
        zmin=0,
        colorscale=[faded(ACCENT, 0.06), faded(ACCENT, 0.6)],
        xgap=4,
        ygap=4,
        hoverinfo="skip",
    )
    yaxis = {"title": "Truth", "autorange": "reversed", "showgrid": False}
    return figure([cells], 300, xaxis={"title": "Verdict"}, yaxis=yaxis)


def precision_recall(predictions: pd.DataFrame) -> go.Figure:
    precision, recall, _ = precision_recall_curve(
        predictions["label"], predictions["p_hate"].round(3)
    )
    line = go.Scatter(
        x=recall[:-1], y=precision[:-1], mode="lines", line={"color": ACCENT, "width": 3}
    )
    chart = figure(
        [line], 300, xaxis=_SHARE | {"title": "Recall"}, yaxis=_SHARE | {"title": "Precision"}
    )
    return chart.add_hline(predictions["label"].mean(), line={"dash": "dash", "color": GREY})


def model_scores(table: pd.DataFrame, measure: str, title: str) -> go.Figure:
    """A comparison's table: a row for each data set, and a mark for each model."""
    datasets, models = list(table["dataset"].unique()), table.groupby("model", sort=False)
    traces = []
    for number, (model, rows) in enumerate(models):
        colour, symbol = GROUPS[number % len(GROUPS)], SYMBOLS[number % len(SYMBOLS)]
        value, low, high = (rows[measure + end] for end in ("", "_low", "_high"))
        traces.append(
            go.Scatter(
                x=value.to_numpy(),
                y=rows["dataset"].map(datasets.index).to_numpy() + offset(number, len(models)),
                mode="markers",
                name=labels([model_title(model)], 40)[0],
                marker={"color": colour, "symbol": symbol, "size": 10},
                error_x=whiskers(value, low, high, colour),
                hovertemplate="%{x:.3f}",
            )
        )
    rows_axis = {"range": [len(datasets) - 0.5, -0.5], "zeroline": False, "showgrid": False}
    chart = figure(
        traces,
        130 + len(datasets) * (24 + 16 * len(models)),
        xaxis={"title": title, "showgrid": True},
        yaxis=ticks(map(dataset_title, datasets)) | rows_axis,
        showlegend=True,
    )
    for between in range(1, len(datasets)):
        chart.add_hline(between - 0.5, line={"color": faded(GREY, 0.4), "width": 1})
    return chart


def calibration(predictions: pd.DataFrame) -> go.Figure:
    observed, stated = calibration_curve(predictions["label"], predictions["p_hate"], n_bins=10)
    lines = [
        go.Scatter(x=[0, 1], y=[0, 1], mode="lines", line={"dash": "dash", "color": GREY}),
        go.Scatter(x=stated, y=observed, mode="lines+markers", line={"color": ACCENT, "width": 3}),
    ]
    axes = {
        "xaxis": _SHARE | {"title": "Stated probability"},
        "yaxis": _SHARE | {"title": "Really hate"},
    }
    return figure(lines, 300, showlegend=False, **axes)
