"""A file of posts as a review queue."""

import hashlib

import pandas as pd
import streamlit as st

import core
from core.datasets.tables import SUFFIXES, TEXT_COLUMNS, find_column, read_table, with_columns
from core.models.detector import Detector, verdicts

from . import explanation, show
from .choices import IN_URL
from .frame import progress_bar
from .loaded import EXAMPLES, on_disk

PAGE = 500


def review_queue(detector: Detector) -> None:
    # The queue lives in the session, since Streamlit forgets an upload when its page is left.
    state = st.session_state.setdefault(
        "queue",
        {
            "file": "",
            "name": "examples",
            "decisions": {},
            "table": pd.DataFrame({"text": EXAMPLES.values()}),
        },
    )
    source, settings = st.columns([3, 2], gap="large")
    upload = source.file_uploader("A table of posts", SUFFIXES)
    if upload and (digest := hashlib.sha256(upload.getvalue()).hexdigest()) != state["file"]:
        with on_disk(upload) as path:
            state.update(table=read_table(path), file=digest, name=path.stem)
    table, decisions = state["table"], state["decisions"].setdefault(state["file"], {})
    with settings.container(horizontal=True, gap="medium"):
        columns, usual = list(table.columns), find_column(table, TEXT_COLUMNS)
        column = st.selectbox("Text column", columns, columns.index(usual) if usual else None)
        threshold = st.slider(
            "Flag at", 0.0, 1.0, 0.5, 0.01, format="percent", key="threshold", **IN_URL
        )
    if column is None:
        st.info("Choose the column that holds the posts.")
        return
    if state.get("scored for") != (
        wanted := (state["file"], column, detector.card.model_dump_json())
    ):
        with progress_bar() as progress:
            scored = core.classify(detector, table, text_column=column, progress=progress)
        state.update(
            {
                "scored": scored.sort_values("p_hate", ascending=False, kind="stable"),
                "scored for": wanted,
            }
        )

    queue = state["scored"].copy()
    queue["prediction"] = pd.Series(verdicts(queue["p_hate"], threshold), queue.index).where(
        queue["p_hate"].notna()
    )
    queue = with_columns(queue, pd.DataFrame({"decision": queue.index.map(decisions)}, queue.index))
    left, right = st.columns([3, 2], gap="large")
    with left:
        row = _listing(queue, state["file"])
        show.download(
            queue.sort_index(),
            f"{state['name']}-reviewed",
            "Download with your decisions",
            type="secondary",
        )
    with right.container(border=True):
        explanation.verdict(detector, queue.at[row, "text"], threshold)
        key = f"decision {state['file']} {row}"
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
    st.markdown(f"**{flagged:,} of {len(queue):,}** flagged, **{decided:,}** decided. {hint}")
    pages = -(-len(queue) // PAGE)
    page = st.number_input(f"Page, of {pages:,}", 1, pages, width=160) if pages > 1 else 1
    rows = queue.iloc[(page - 1) * PAGE : page * PAGE]
    picked = st.dataframe(
        show.masked(rows[["p_hate", "prediction", "decision", "text"]]),
        hide_index=True,
        placeholder="",
        column_config={
            "p_hate": show.probability(),
            "prediction": "Verdict",
            "decision": "Decision",
            "text": "Post",
        },
        on_select="rerun",
        selection_mode="single-row-required",
        key=f"rows {file} {page}",
    ).selection.rows
    return int(rows.index[picked[0] if picked else 0])
