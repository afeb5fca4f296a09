"""Choosing, making, managing and downloading queues."""

from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Place

from core.detectors.card import Card
from core.review.desk import Desk
from core.review.files import reviewed_table
from core.review.queue import LONGEST_NAME, Queue
from core.review.store import create_queue, delete_queue, list_queues, rename_queue, sample_queue
from core.tables.reading import SUFFIXES, likely_columns, read_table, text_columns
from core.tables.writing import to_csv, to_excel
from pages.widgets import show
from pages.widgets.frame import escape_markdown, showing_errors
from pages.widgets.memory import kept, on_this_page, recall, set_choice
from pages.widgets.uploads import on_disk
from pages.widgets.visitors import current_workspace, is_shared


def pick_queue() -> Queue:
    """The one in the URL, or else the one that changed last. The URL then always names it."""
    workspace = current_workspace()
    if not (queues := list_queues(workspace)):
        queues = {(sample := sample_queue(workspace)).name: sample}
    asked = on_this_page("queue")
    if asked and asked not in list(queues):
        st.toast(f"There is no queue called {escape_markdown(str(asked)[:80])}.")
    wanted = (asked, recall("queue"), *queues)
    set_choice("queue", next(name for name in wanted if name in list(queues)))
    draw = partial(st.selectbox, "Queue", sorted(queues), key="queue", width=170)
    return queues[kept(draw, "queue", "", str, private=False)]


def _open(name: str | None) -> None:
    """With no name, the queue that changed last."""
    set_choice("queue", name)
    st.rerun()


def new_queue(questions: Place) -> None:
    number = st.session_state.setdefault("uploads made into queues", 0)
    with st.container(key="new-queue", width=170):
        file = st.file_uploader("New queue from a file", SUFFIXES, key=f"posts {number}")
    if not file:
        return
    workspace = current_workspace()
    with questions, showing_errors():
        with on_disk(file.name, file.getvalue()) as path:
            table = read_table(path, most_rows=workspace.quotas.upload_rows)
        column = None
        if len(likely_columns(table.columns, text_columns(table))) != 1:
            column = st.selectbox("Which column holds the posts?", table.columns, None, width=300)
            if column is None:
                return
        queue = create_queue(table, Path(file.name).stem, workspace, column)
        st.session_state["uploads made into queues"] += 1  # which empties the box
        _open(queue.name)


def manage(queue: Queue) -> None:
    key = queue.about["id"]
    with st.popover("Manage" if queue.is_mine else "Your name"), showing_errors():
        signed = queue.reviewer_name()
        name = st.text_input(
            "Your name", signed, LONGEST_NAME, key=f"signed {key} {signed}", placeholder="Optional",
            help="It is kept with your decisions, and the queue's owner sees it.",
        )  # fmt: skip
        if name != signed:
            queue.sign(name)
        if not queue.is_mine:
            return
        called = st.text_input("The queue's name", queue.name, 64, key=f"name {key} {queue.name}")
        if called.strip().lower() != queue.name:
            _open(rename_queue(queue, called.strip()).name)
        if queue.person.is_owner and is_shared():
            st.session_state[f"shared {key}"] = queue.about["shared"]
            st.toggle(
                "Share with visitors",
                key=f"shared {key}",
                on_change=lambda: queue.share(st.session_state[f"shared {key}"]),
                help="Each visitor sees all its posts and columns, and decides alone.",
            )
        sure = st.checkbox(
            f"Delete {escape_markdown(queue.name)} and its decisions", key=f"sure {key}"
        )
        if st.button("Delete", icon=":material/delete:", disabled=not sure):
            delete_queue(queue)
            _open(None)


def downloads(desk: Desk, card: Card) -> None:
    """A file is made when its button is pressed, and so holds every decision until then."""
    with st.popover("Download"):
        st.caption("Your columns, the model's verdicts and the decisions. Upload it to go on.")
        for label, suffix, write in (("Excel", "xlsx", to_excel), ("CSV", "csv", to_csv)):
            show.file(
                label,
                lambda write=write: write(reviewed_table(desk.queue, desk.p_hate, card)),  # type: ignore[misc]
                f"{desk.queue.name.removesuffix('-reviewed')}-reviewed.{suffix}",
            )
