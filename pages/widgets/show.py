"""Charts and tables, each with its download."""

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.bias.coverage import Coverage
from core.plots.export import COLUMN_CM, FORMATS, figure_bytes
from core.plots.theme import HATE
from core.tables.p_values import with_readable_p
from core.tables.writing import described, to_csv, to_latex
from pages.widgets.choices import IN_URL
from pages.widgets.frame import escape_markdown, mask_if_on

About = Mapping[str, object]  # what a table is of, which its download carries


def chart(figure: go.Figure, name: str, about: str, **options: Any) -> Any:
    """`about` is the chart's name for a screen reader. Its toolbar saves it as SVG."""
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage", "resetScale2d"]],
        "toImageButtonOptions": {"format": "svg", "filename": name},
    }
    return st.plotly_chart(figure, key=f"chart {name}", config=config, alt=about, **options)


def file(label: str, content: Callable[[], bytes | str], name: str, **options: Any) -> None:
    """A download, made only when it is asked for."""
    options = {"type": "tertiary", "icon": ":material/download:", "on_click": "ignore"} | options
    st.download_button(label, content, name, key=f"save {name}", **options)


def paper_chart(figure: go.Figure, name: str, about: str, **options: Any) -> None:
    chart(figure, name, about, **options)
    figure_files(figure, name)


def figure_files(figure: go.Figure, name: str) -> None:
    tip = f"{COLUMN_CM} cm wide, for a paper's column. It needs Chrome or Chromium on the server."
    with st.container(horizontal=True):
        for suffix, kind in FORMATS.items():
            file(kind.upper(), partial(figure_bytes, figure, suffix), name + suffix, help=tip)


def download(
    table: pd.DataFrame,
    name: str,
    label: str = "Download CSV",
    about: About | None = None,
    **options: Any,
) -> None:
    file(label, lambda: to_csv(described(table, about or {})), f"{name}.csv", **options)


def latex(table: pd.DataFrame, name: str, about: About | None = None) -> None:
    file("LaTeX", lambda: to_latex(table, about), f"{name}.tex")


def figures(cards: Iterable[Sequence[str]]) -> None:
    """A row of numbers. Each has a label, a value and its meaning, and may say how it changed."""
    escaped = ([html.escape(text) for text in card] for card in cards)
    boxes = (
        f'<div class="figure"><header>{label}'
        + "".join(f'<em class="{word.replace(" ", "-")}">{word}</em>' for word in change)
        + f"</header><strong>{value}</strong><p>{meaning}</p></div>"
        for label, value, meaning, *change in escaped
    )
    st.html(f'<div class="figures">{"".join(boxes)}</div>')


def finding(sentence: str) -> None:
    st.html(f'<p class="finding">{html.escape(sentence)}</p>')


def lacking(words: Coverage) -> None:
    """Name the words that were skipped, and those that were only estimated."""
    if words.notes:
        text = escape_markdown(mask_if_on(" ".join(words.notes)))
        (st.warning if words.missing else st.caption)(text)


def threshold_slider(label: str = "Flag at") -> float:
    return st.slider(
        label, 0.0, 1.0, 0.5, 0.01, format="percent", key="threshold", width=260, **IN_URL
    )


def masked(table: pd.DataFrame) -> pd.DataFrame:
    texts = [name for name, kind in table.dtypes.items() if kind.kind not in "biuf"]
    return table.assign(
        **{
            name: [mask_if_on(cell) if isinstance(cell, str) else cell for cell in table[name]]
            for name in texts
        }
    )


def table(
    rows: pd.DataFrame,
    name: str,
    as_latex: bool = False,
    about: About | None = None,
    **options: Any,
) -> None:
    st.dataframe(masked(with_readable_p(rows)), hide_index=True, placeholder="", **options)
    with st.container(horizontal=True):
        download(rows, name, about=about)
        if as_latex:
            latex(rows, name, about)


def probability(label: str = "P(hate)") -> Any:
    return st.column_config.ProgressColumn(
        label, format="percent", min_value=0, max_value=1, width=130, color=HATE
    )
