"""Plotly figures on a page. `assets/chart.js` draws them."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

import plotly
import plotly.graph_objects as go
import streamlit as st
from streamlit.components.v1 import declare_component

from core.plots.export import COLUMN_CM, FORMATS, figure_bytes
from core.workspace.files import ASSETS
from pages.widgets import show

Point = dict[str, Any]  # that was clicked: its `id`, `customdata` and the number of its `curve`
_chart = st.components.v2.component(
    "chart",
    html='<div class="chart" role="figure"></div>',
    js=(ASSETS / "chart.js").read_text("utf-8"),
    isolate_styles=False,
)


@st.cache_resource(show_spinner=False)
def _plotly_js() -> str:
    """The address of the copy in Plotly's package. Streamlit serves a component's folder."""
    served = declare_component("plotly", path=str(files(plotly) / "package_data"))
    return f"component/{served.name}/plotly.min.js?{plotly.__version__}"


def chart(
    figure: go.Figure, name: str, about: str, on_click: Callable[[Point], None] | None = None
) -> None:
    """`about` is the chart's name for a screen reader. Its toolbar saves it as SVG."""
    key = f"chart-{name}"

    def clicked() -> None:
        if on_click and (point := st.session_state[key].click):
            on_click(point)

    data = {
        "figure": figure.to_json(validate=False),
        "height": figure.layout.height,
        "name": name,
        "about": about,
        "clickable": bool(on_click),
        "plotly": _plotly_js(),
    }
    _chart(key=key, data=data, on_click_change=clicked)


def paper_chart(figure: go.Figure, name: str, about: str) -> None:
    chart(figure, name, about)
    figure_files(lambda: figure, name)


def figure_files(figure: Callable[[], go.Figure], name: str) -> None:
    def content(suffix: str) -> bytes:
        return figure_bytes(figure(), suffix)

    tip = f"{COLUMN_CM} cm wide, for a paper's column. It needs Chrome or Chromium on the server."
    with st.container(horizontal=True):
        for suffix, kind in FORMATS.items():
            show.file(kind.upper(), partial(content, suffix), name + suffix, help=tip)
