"""Verdicts beside the columns of a user's table."""

from collections.abc import Sequence

import pandas as pd

from ..detectors.protocol import Detector, with_threshold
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
    threshold: float | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The input's columns, then `text` and the verdict's; with `explain`, `words` too.

    Those are `prediction`, `p_hate`, `p_offensive`, `category`, `targets` (joined by `|`) and
    `note`. A row that the model cannot read stays, with a note and no verdict. A table keeps its
    index, and its columns are never overwritten: one whose name is needed gets the suffix `_input`.

    >>> classify(detector, ["one post", "another"])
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
    records = verdict_records(with_threshold(detector, threshold), texts, explain, progress)
    return with_verdicts(table, text_column, records)


def with_verdicts(
    table: pd.DataFrame, text_column: str | None, records: list[Record]
) -> pd.DataFrame:
    results = pd.DataFrame(records, table.index)
    numbers = [name for name in ("p_hate", "p_offensive", "constant") if name in results]
    results = results.astype(dict.fromkeys(numbers, float))
    results["targets"] = results["targets"].map("|".join, na_action="ignore")
    if find_column(table, [text_column] if text_column else TEXT_COLUMNS) != "text":
        results.insert(0, "text", texts_of(table, text_column))
    return with_columns(table, results)


def with_target_lists(table: pd.DataFrame) -> pd.DataFrame:
    """`classify`'s table as JSON has it."""
    lists = table["targets"].map(lambda cell: cell.split("|") if cell else [], na_action="ignore")
    return table.assign(targets=lists)
