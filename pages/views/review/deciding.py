"""The desk: one post, its four buttons, and the list.

The browser holds the next few posts, and so turns to one at once. Each decision that it sends names
the post that was on its screen, and is sent again until the server has said that it is kept.
"""

import html
from typing import Any

import numpy as np
import streamlit as st

from core.detectors.protocol import Detector
from core.errors import HatelensError
from core.evaluation.verdicts import note_on
from core.explain.removal import NO_SEARCH
from core.explain.sentences import percent
from core.plots.shading import full_push, shaded
from core.review.desk import FILTERS, ORDERS, UNDECIDED, Desk
from core.review.queue import Post
from core.tables.cells import as_text
from core.text.targets import find_targets
from core.text.words import split_words
from core.workspace.files import ASSETS
from pages.widgets import controls
from pages.widgets.frame import fragment, mask_if_on, mask_is_on
from pages.widgets.memory import recall, remember
from pages.widgets.verdict import KEY, headline, unread
from pages.widgets.visitors import current_workspace

AHEAD, ROWS = 3, 20
MOST_CELLS, LONGEST_CELL, LONGEST_ROW = 30, 300, 140
_desk = st.components.v2.component(
    "desk",
    html=(ASSETS / "desk.html").read_text("utf-8"),
    css=(ASSETS / "desk.css").read_text("utf-8"),
    js=(ASSETS / "desk.js").read_text("utf-8"),
    isolate_styles=False,
)


def decide(desk: Desk, detector: Detector) -> None:
    bare: dict[str, Any] = {"label_visibility": "collapsed", "width": 170}
    with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall", key="arranging"):
        order = controls.select("Order", list(ORDERS), "order", **bare)
        shown = controls.select("Show", list(FILTERS), "show", **bare)
        key = f"find {desk.queue.about['id']}"
        words = controls.line("Find", key, placeholder="Find in any column", **bare)
    if desk.arrangement != (order, shown, words):
        desk.arrange(order, shown, words)
    arrangement, post = recall(_place_key(desk), (None, None))
    if arrangement == desk.arrangement:
        desk.at = post
    _show(desk, detector)


@fragment
def _show(desk: Desk, detector: Detector) -> None:
    current_workspace()  # which refuses a visitor whose pass has run out
    key = f"desk-{desk.queue.about['id']}"
    if failure := st.session_state.pop("desk failure", None):
        raise failure
    desk.refresh()
    upcoming, first = desk.upcoming(AHEAD), desk.place() // ROWS * ROWS
    rows = desk.listed[first : first + ROWS].tolist()
    wanted = [] if desk.at is None else [desk.at, *upcoming]
    posts = desk.queue.posts({*rows, *wanted})
    decided = int((desk.choices != UNDECIDED).sum())
    data = {
        "view": desk.view,
        "masked": mask_is_on(),
        "heard": st.session_state.get("desk heard", {}),
        "at": desk.at,
        "upcoming": upcoming,
        "before": _listed_at(desk, desk.place() - 1),
        "after": _listed_at(desk, desk.place("right")),
        "cards": {number: _card(desk, detector, number, posts[number]) for number in wanted},
        "choices": {number: desk.choice(number) for number in posts},
        "rows": [_row(desk, number, posts[number]) for number in rows],
        "pages": [_listed_at(desk, first - ROWS), _listed_at(desk, first + ROWS)],
        "range": f"{first + 1:,}–{first + len(rows):,} of {len(desk.listed):,}" if rows else "",
        "done": decided / len(desk.choices),
        "progress": _progress(desk, decided),
    }
    _desk(key=key, data=data, on_act_change=lambda: _hear(desk, st.session_state[key].act))


def _hear(desk: Desk, act: dict[str, Any] | None) -> None:
    """`act` has the tab's `id`, its latest `step`, its `decisions`, and the post it is `at`."""
    if not act:
        return
    heard = st.session_state.get("desk heard", {}).get(act["id"], 0)
    try:
        current_workspace()
        desk.decide([(d["post"], d["choice"]) for d in act["decisions"] if d["step"] > heard])
    except HatelensError as error:
        st.session_state["desk failure"] = error
        return
    st.session_state["desk heard"] = {act["id"]: max(heard, act["step"])}
    if act["view"] == desk.view and act["at"] in range(len(desk.choices)):
        desk.at = act["at"]
        if act["onward"]:
            desk.at = next(iter(desk.upcoming(1)), desk.at)
        remember(_place_key(desk), (desk.arrangement, desk.at))


def _place_key(desk: Desk) -> str:
    return f"place {desk.queue.about['id']} {desk.model}"


def _listed_at(desk: Desk, place: int) -> int | None:
    return int(desk.listed[place]) if 0 <= place < len(desk.listed) else None


def _progress(desk: Desk, decided: int) -> str:
    counts = [
        f"<b>{decided:,} of {len(desk.choices):,}</b> decided",
        f"{desk.flagged.sum():,} flagged",
    ]
    if waiting := (np.isnan(desk.p_hate) & (desk.choices == UNDECIDED)).sum():
        counts.append(f"<b>{waiting:,}</b> waiting with no verdict")
    return " · ".join(counts)


def _row(desk: Desk, number: int, post: Post) -> dict[str, object]:
    p_hate = desk.p_hate[number]
    sides = {
        "unread": np.isnan(p_hate),
        "hate": desk.flagged[number],
        "offensive": desk.offensive[number],
    }
    side = next((side for side, holds in sides.items() if holds), "non-hate")
    return {
        "post": number,
        "side": side,
        "score": "none" if side == "unread" else percent(p_hate),
        "text": mask_if_on(post.text[: 2 * LONGEST_ROW])[:LONGEST_ROW].strip() or "(no text)",
    }


def _card(desk: Desk, detector: Detector, number: int, post: Post) -> str:
    """The latest few are kept, since each is asked for several times as it comes nearer."""
    kept, key = st.session_state.setdefault("desk cards", {}), (desk, number, mask_is_on())
    if key not in kept:
        kept[key] = _explained(detector, post.text) + _cells(number, post)
        for old in list(kept)[: -4 * AHEAD]:
            del kept[old]
    return kept[key]


def _explained(detector: Detector, text: str) -> str:
    if note := note_on(text, detector.card):
        return unread(text, note)
    explanation, shown = detector.explain([text])[0], mask_if_on(text)
    return (
        headline(detector, explanation, NO_SEARCH, shown)
        + shaded(shown, explanation, full_push([explanation]))
        + KEY.format("")
    )


def _cells(number: int, post: Post) -> str:
    filled = [(name, cell) for name, cell in post.cells.items() if cell not in (None, "")]
    named = ", ".join(find_targets(split_words(post.text)))
    filled = filled[:MOST_CELLS] + ([("Groups named", named)] if named else [])
    pairs = (
        [html.escape(_cut(mask_if_on(as_text(part)[: 2 * LONGEST_CELL]))) for part in pair]
        for pair in [("Post", f"{number + 1:,}"), *filled]
    )
    return (
        f"<dl>{''.join(f'<div><dt>{name}</dt><dd>{cell}</dd></div>' for name, cell in pairs)}</dl>"
    )


def _cut(text: str) -> str:
    return text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"
