"""Verdicts beside the columns of a user's table."""

from collections.abc import Sequence

import pandas as pd

from ..detectors.protocol import Detector
from ..progress import Progress, silent
from ..tables.reading import TEXT_COLUMNS, find_column, texts_of, with_columns
from ..text.words import is_blank
from .verdicts import Record, require_texts, verdict_records


def classify(
    detector: Detector,
    posts: str | Sequence[str] | pd.Series | pd.DataFrame,
    *,
    text_column: str | None = None,
    explain: bool = False,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The input's columns, then `text`, `prediction` and `p_hate`; with `explain`, `words` too.

    A table keeps its index, and its row with no text stays, with no verdict. Its columns are never
    overwritten: one whose name is needed gets the suffix `_input`.
    """
    if isinstance(posts, pd.DataFrame):
        table = posts
    elif isinstance(posts, pd.Series):
        table = posts.to_frame("text")
    else:
        given = [posts] if isinstance(posts, str) else posts
        table = pd.DataFrame({"text": pd.Series(list(given), dtype=object)})
        table["text"] = texts_of(table)
    texts = texts_of(table, text_column)
    if not isinstance(posts, pd.DataFrame | pd.Series) or all(map(is_blank, texts)):
        require_texts(texts)
    return with_verdicts(table, text_column, verdict_records(detector, texts, explain, progress))


def with_verdicts(
    table: pd.DataFrame, text_column: str | None, records: list[Record]
) -> pd.DataFrame:
    results = pd.DataFrame(records, table.index)
    results = results.astype({name: float for name in ("p_hate", "constant") if name in results})
    if find_column(table, [text_column] if text_column else TEXT_COLUMNS) != "text":
        results.insert(0, "text", texts_of(table, text_column))
    return with_columns(table, results)
