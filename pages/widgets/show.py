"""Charts and tables, each with its download."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.datasets.export import to_csv
from core.plots.theme import HATE

from .frame import shown


def chart(figure: go.Figure, name: str, about: str, **options: Any) -> Any:
    """`about` is the chart's name for a screen reader. Its toolbar saves it as SVG."""
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage", "resetScale2d"]],
        "toImageButtonOptions": {"format": "svg", "filename": name},
    }
    return st.plotly_chart(figure, key=f"chart {name}", config=config, alt=about, **options)


def download(table: pd.DataFrame, name: str, label: str = "Download CSV", **options: Any) -> None:
    options = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"} | options
    st.download_button(
        label, lambda: to_csv(table), f"{name}.csv", "text/csv", key=f"save {name}", **options
    )


def masked(table: pd.DataFrame) -> pd.DataFrame:
    return table.map(lambda cell: shown(cell) if isinstance(cell, str) else cell)


def table(rows: pd.DataFrame, name: str, **options: Any) -> None:
    st.dataframe(masked(rows), hide_index=True, placeholder="", **options)
    download(rows, name)


def probability(label: str = "P(hate)") -> Any:
    return st.column_config.ProgressColumn(
        label, format="percent", min_value=0, max_value=1, width=130, color=HATE
    )
