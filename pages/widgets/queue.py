"""A file of posts as a review queue."""

import hashlib
from dataclasses import dataclass, field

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


@dataclass
class Inbox:
    """Kept in the session, since Streamlit forgets an upload when its page is left."""

    name: str
    table: pd.DataFrame
    decisions: dict[int, str | None] = field(default_factory=dict)
    scored: pd.DataFrame | None = None
    scored_for: object = None

    def queue(self, detector: Detector, column: str, threshold: float) -> pd.DataFrame:
        if self.scored is None or self.scored_for != (column, detector.card):
            with progress_bar() as progress:
                self.scored = core.classify(
                    detector, self.table, text_column=column, progress=progress
                )
            self.scored_for = (column, detector.card)
        rows, p_hate = self.scored.index, self.scored["p_hate"]
        verdict = pd.Series(verdicts(p_hate, threshold), rows).where(p_hate.notna())
        decided = pd.DataFrame({"decision": rows.map(self.decisions)}, rows)
        return with_columns(self.scored.assign(prediction=verdict), decided)


def review_queue(detector: Detector) -> None:
    source, settings = st.columns([3, 2], gap="large")
    with source:
        file, inbox = _inbox()
    with settings.container(horizontal=True, gap="medium"):
        columns, usual = list(inbox.table.columns), find_column(inbox.table, TEXT_COLUMNS)
        column = st.selectbox("Text column", columns, columns.index(usual) if usual else None)
        threshold = st.slider(
            "Flag at", 0.0, 1.0, 0.5, 0.01, format="percent", key="threshold", **IN_URL
        )
    if column is None:
        st.info("Choose the column that holds the posts.")
        return
    queue = inbox.queue(detector, column, threshold)
    left, right = st.columns([3, 2], gap="large")
    with left:
        row = _listing(queue.sort_values("p_hate", ascending=False, kind="stable"), file)
        show.download(
            queue, f"{inbox.name}-reviewed", "Download with your decisions", type="secondary"
        )
    with right.container(border=True):
        explanation.verdict(detector, queue.at[row, "text"], threshold)
        key = f"decision {file} {row}"
        st.segmented_control(
            "Your decision",
            ["hate", "non-hate", "unsure"],
            default=inbox.decisions.get(row),
            key=key,
            on_change=lambda: inbox.decisions.update({row: st.session_state[key]}),
        )


def _inbox() -> tuple[str, Inbox]:
    """The latest upload, and its checksum. An earlier file, brought again, has its decisions."""
    examples = Inbox("examples", pd.DataFrame({"text": EXAMPLES.values()}))
    inboxes = st.session_state.setdefault("inboxes", {"": examples})
    if upload := st.file_uploader("A table of posts", SUFFIXES):
        file = hashlib.sha256(upload.getvalue()).hexdigest()
        if file not in inboxes:
            with on_disk(upload) as path:
                inboxes[file] = Inbox(path.stem, read_table(path))
        st.session_state["inbox"] = file
    file = st.session_state.get("inbox", "")
    return file, inboxes[file]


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
