"""How far several people's decisions on one queue agree."""

import streamlit as st

from core.detectors.protocol import Detector
from core.review.agreement import krippendorff_alpha, splits
from core.review.desk import Desk
from core.review.queue import CHOICES
from pages.widgets import show
from pages.widgets.visitors import is_shared


def team(desk: Desk, detector: Detector) -> None:
    decisions = desk.queue.decisions()
    people = decisions["reviewer"].value_counts()
    if len(people) < 2:
        show.finding("Once two people have decided, this shows how far they agree, and where not.")
        st.write(_how_to_share(desk))
        st.button("Refresh", icon=":material/refresh:")
        return
    split, about = splits(decisions), {"queue": desk.queue.name}
    show.finding(
        f"{len(people):,} people made {len(decisions):,} decisions. "
        f"{_agreement(krippendorff_alpha(decisions))} Posts that split the room: {len(split):,}."
    )
    st.button("Refresh", icon=":material/refresh:", type="tertiary")
    left, right = st.columns([3, 1], gap="medium")
    with left:
        posts = desk.queue.posts(split.index)
        table = split.assign(
            p_hate=desk.p_hate[split.index], post=[posts[n].text for n in split.index]
        )
        names = {choice: choice.capitalize() for choice in CHOICES}
        config = {**names, "p_hate": show.probability("The model")}
        show.table(table.reset_index(drop=True), "split-posts", about=about, headings=config)
    with right:
        show.table(
            people.rename_axis("Reviewer").reset_index(name="Decisions"), "reviewers", about=about
        )
    st.caption(
        "Krippendorff's α is 1 when all agree, and 0 when they agree no more than by chance. "
        "“Unsure” counts as no decision. Results and downloads use your own decision on a post, "
        "or else the majority's."
    )


def _agreement(alpha: float | None) -> str:
    """Krippendorff's own limits for reliable data are .8 and .667."""
    if alpha is None:
        return "Agreement can be measured once they share posts, and use more than one choice."
    level = "high" if alpha >= 0.8 else "moderate" if alpha >= 0.667 else "low"
    return f"Their agreement is {level}: Krippendorff's α is {alpha:z.2f}."


def _how_to_share(desk: Desk) -> str:
    if not desk.queue.person.is_owner:
        return "Only this server's owner can share a queue."
    if not is_shared():
        return (
            "Start hatelens with `hatelens app --host 0.0.0.0`. Then share this queue under Manage."
        )
    if desk.queue.about["shared"]:
        return "This queue is shared. Visitors find it on their Review page."
    return "Share this queue under Manage. Each visitor then decides alone."
