"""A file of posts as a review queue."""

from pathlib import Path

import pandas as pd
import streamlit as st

import core
from core.detectors.protocol import Detector, with_threshold
from core.evaluation.classifying import at_threshold
from core.tables.reading import TEXT_COLUMNS, with_columns
from pages.widgets import show
from pages.widgets.frame import progress_bar
from pages.widgets.models import EXAMPLES
from pages.widgets.uploads import Upload, table_upload
from pages.widgets.verdict import show_verdict
from pages.widgets.visitors import browser_memory

PAGE = 500


def _queue(
    inbox: Upload, detector: Detector, column: str, threshold: float, decisions: dict
) -> pd.DataFrame:
    def score() -> pd.DataFrame:
        with progress_bar() as progress:
            return core.classify(detector, inbox.table, text_column=column, progress=progress)

    scored = inbox.once("verdicts", (column, detector.card), score)
    decided = pd.DataFrame({"decision": scored.index.map(decisions)}, scored.index)
    return with_columns(at_threshold(scored, threshold), decided)


def review_queue(detector: Detector) -> None:
    source, settings = st.columns([3, 2], gap="large")
    with source:
        examples = Upload("examples", b"", pd.DataFrame({"text": EXAMPLES.values()}))
        inbox = table_upload("A table of posts", "queue") or examples
    # By the file's checksum, so that an earlier file, brought again, has its decisions.
    file, decisions = inbox.checksum, browser_memory().setdefault(f"decisions {inbox.checksum}", {})
    with settings.container(horizontal=True, gap="medium"):
        column, threshold = inbox.column("Text column", TEXT_COLUMNS), show.threshold_slider()
    if column is None:
        st.info("Choose the column that holds the posts.")
        return
    queue = _queue(inbox, detector, column, threshold, decisions)
    left, right = st.columns([3, 2], gap="large")
    with left:
        row = _listing(queue.sort_values("p_hate", ascending=False, kind="stable"), file)
        show.download(
            queue,
            f"{Path(inbox.name).stem}-reviewed",
            "Download with your decisions",
            type="secondary",
        )
    with right.container(border=True):
        show_verdict(with_threshold(detector, threshold), queue.at[row, "text"])
        key = f"decision {file} {row}"
        st.segmented_control(
            "Your decision",
            ["hate", "non-hate", "unsure"],
            default=decisions.get(row),
            key=key,
            on_change=lambda: decisions.update({row: st.session_state[key]}),
        )


def _listing(queue: pd.DataFrame, file: str) -> int:
    """Show the queue, and give the selected row's number."""
    flagged, decided = (queue["prediction"] == "hate").sum(), queue["decision"].notna().sum()
    hint = "Select a row to see why." if file else "These are examples, until you upload a file."
    if unread := queue["note"].notna().sum():
        hint = f"**{unread:,}** with no verdict, at the end. {hint}"
    st.markdown(f"**{flagged:,} of {len(queue):,}** flagged, **{decided:,}** decided. {hint}")
    pages = -(-len(queue) // PAGE)
    page = st.number_input(f"Page, of {pages:,}", 1, pages, width=160) if pages > 1 else 1
    rows = queue.iloc[(page - 1) * PAGE : page * PAGE]
    rows = rows.assign(category=rows["category"].fillna("no verdict"))
    picked = st.dataframe(
        show.masked(rows[["p_hate", "category", "decision", "text"]]),
        hide_index=True,
        placeholder="",
        column_config={
            "p_hate": show.probability(),
            "category": "Verdict",
            "decision": "Decision",
            "text": "Post",
        },
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"rows {file} {page}",
    ).selection.rows
    return int(rows.index[picked[0] if picked else 0])
