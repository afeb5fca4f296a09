"""Findings, figures and tables, each table with its download."""

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from core.bias.coverage import Coverage
from core.errors import without_options
from core.evaluation.titles import heading, is_share, with_titles
from core.plots.theme import HATE
from core.tables.p_values import with_readable_p
from core.tables.writing import described, to_csv, to_latex
from pages.widgets.frame import escape_markdown, mask_if_on
from pages.widgets.glossary import GLOSSARY

About = Mapping[str, object]  # what a table is of, which its download carries


def file(label: str, content: Callable[[], bytes | str], name: str, **options: Any) -> None:
    """A download, made only when it is asked for."""
    usual = {"type": "tertiary", "icon": ":material/download:", "key": f"save {name}"}
    options = usual | options
    st.download_button(label, content, name, on_click="ignore", **options)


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


def source(notes: Iterable[str], command: str = "") -> None:
    """Where a result came from, and the command that makes it again."""
    st.caption(escape_markdown(mask_if_on(without_options(" ".join(notes)))))
    if command:
        with st.expander("The command that makes this", type="compact"):
            st.code(mask_if_on(command), None, wrap_lines=True)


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
    headings: Mapping[str, Any] | None = None,
    shown: pd.DataFrame | None = None,
    **options: Any,
) -> None:
    """`headings` gives a column another heading or form, or with None hides it.

    `shown` stands in for the rows on the screen alone.
    """
    shown = masked(with_titles(with_readable_p(rows if shown is None else shown)))
    shown = shown.loc[:, (shown.notna() & (shown != "")).any() | shown.empty]
    forms = {column: _column(column, shown[column]) for column in shown} | dict(headings or {})
    st.dataframe(shown, hide_index=True, placeholder="", column_config=forms, **options)
    with st.container(horizontal=True):
        download(rows, name, about=about)
        if as_latex:
            latex(rows, name, about)


def _column(name: str, cells: pd.Series) -> Any:
    label = heading(name)
    if name == "p_hate":
        return probability()
    if cells.dtype.kind == "f":
        form = "percent" if is_share(name) else "%.3f"
        return st.column_config.NumberColumn(label, help=GLOSSARY.get(label), format=form)
    return st.column_config.Column(label, help=GLOSSARY.get(label))


def probability(label: str = "Probability of hate") -> Any:
    return st.column_config.ProgressColumn(
        label, format="percent", min_value=0, max_value=1, width=150, color=HATE
    )
