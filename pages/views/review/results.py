"""What the decisions say of the model, and the two ways to act on that."""

from functools import partial

import pandas as pd
import streamlit as st

from core.detectors.kinds import DEFAULT_MODEL
from core.detectors.protocol import Detector
from core.detectors.store import SUFFIX, model_title, new_file, save_with_threshold
from core.errors import HatelensError
from core.evaluation.adapting import FEWEST
from core.evaluation.results import card_of
from core.evaluation.thresholds import Estimate, OperatingPoint, Sample
from core.review.desk import Desk
from core.review.lessons import decided_sample, flaggable, labelled_posts
from core.tables.writing import to_json_lines
from core.workspace.files import free_file
from core.workspace.jobs import Job
from pages.widgets import controls, jobs, show
from pages.widgets.frame import escape_markdown, plain_message, showing_errors
from pages.widgets.visitors import current_workspace


def results(desk: Desk, detector: Detector) -> None:
    labelled = labelled_posts(desk.queue)
    sample = decided_sample(labelled, desk.p_hate, detector.card)
    if not len(sample.everyone):
        st.info("The model has no verdict on any of these posts.")
        return
    _agreement(sample, desk, len(labelled))
    left, right = st.columns(2, border=True)
    with left, showing_errors():
        _threshold(sample, desk)
    with right, showing_errors():
        _learn(labelled, desk, detector)


def _agreement(sample: Sample, desk: Desk, decided: int) -> None:
    if not len(sample.hate):
        show.finding("Decide some posts, and this will say how often the model agrees with you.")
        return
    agreed = ((sample.p_hate >= desk.threshold) == sample.hate).sum()
    sentence = (
        f"The model agrees with {agreed:,} of {len(sample.hate):,} decisions on what is hate."
    )
    if len(sample.hate) < decided:
        sentence += f" Left out, as learned or unreadable: {decided - len(sample.hate):,}."
    if not sample.reaches():
        sentence += (
            f" Your decisions say nothing yet of {len(sample.unreached):,} posts, whose scores are "
            "unlike any that you decided. Sort the queue “At random”, and decide some more."
        )
    show.finding(sentence)
    _figures(sample.at(desk.threshold), agreement=True)
    st.caption(
        "These are estimates for the whole queue, with 95% intervals. Each decided post stands "
        "for undecided ones that score about the same. That allows for working in order of "
        "score, but not for picking posts by their words. “Unsure” is left out."
    )


def _figures(point: OperatingPoint, agreement: bool = False) -> None:
    def card(label: str, estimate: Estimate | None, meaning: str) -> tuple[str, str, str]:
        if estimate is None:
            return label, "Not known yet", meaning
        return (
            label,
            f"{estimate.value:.0%}",
            f"{meaning} From {estimate.low:.0%} to {estimate.high:.0%}.",
        )

    cards = [
        card("Precision", point.precision, "Flagged posts that are hate."),
        card("Recall", point.recall, "Hate that is flagged."),
    ]
    if agreement:
        cards.insert(0, card("Agreement", point.agreement, "Verdicts that match yours."))
    show.figures(cards)


def _threshold(sample: Sample, desk: Desk) -> None:
    st.subheader("Choose a threshold", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if controls.segments("Aim for", ["Precision", "Workload"], "aim") == "Precision":
            wanted = controls.number(
                "Flags that are right, %", 1, 100, "precision", 90, step=5, width=170
            )
            find = partial(sample.for_precision, wanted / 100)
        else:
            posts = controls.number("Posts a day", 1, 10**9, "posts", 1000, step=100, width=150)
            flags = controls.number("Flags a day", 1, 10**9, "flags", 50, step=10, width=150)
            find = partial(sample.for_workload, flags, posts)
    try:
        point = find()
    except HatelensError as error:
        st.info(plain_message(error))
        return
    st.markdown(
        f"Flag from a score of **{100 * point.threshold:.10g}%** up, in place of "
        f"{100 * desk.threshold:g}%. That flags {point.flagged:.1%} of this queue."
    )
    _figures(point)
    st.caption("These posts chose the threshold, so expect slightly worse figures on new ones.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = f"{desk.queue.name}-threshold"
        name = controls.line("Save the model with it, as", f"save {usual}", usual, width=260)
        saving = st.button("Save")
    if saving:
        save_with_threshold(desk.model, point.threshold, name, current_workspace())
        st.session_state["threshold saved"] = name.lower()
        st.rerun()  # so that the list of models has it
    if saved := st.session_state.pop("threshold saved", None):
        st.success(f"Saved. Choose **{escape_markdown(saved)}** as the model on any page.")


def _learn(labelled: pd.DataFrame, desk: Desk, detector: Detector) -> None:
    st.subheader("Teach it your rules", anchor=False)
    model = desk.model if detector.card.recipe.fine_tuned else DEFAULT_MODEL
    job, stem = jobs.current("adapt"), f"{desk.queue.name[:50]}-rules"
    if job and job.running:
        jobs.watch(job)
        return
    hateful = labelled["label"].isin(flaggable(card_of(model, current_workspace()))).sum()
    if min(hateful, len(labelled) - hateful) < FEWEST:
        st.write(
            f"A copy of the model can learn from your decisions, once you have {FEWEST} of hate "
            f"and {FEWEST} others. You have {hateful:,} and {len(labelled) - hateful:,}."
        )
        return
    st.write(
        f"A copy of {escape_markdown(model_title(model))} learns from three quarters of your "
        f"{len(labelled):,} decisions, and is tested on the rest. It takes a minute or two."
    )
    if st.button("Learn from these decisions", type="primary"):
        workspace = current_workspace()
        free = free_file(workspace.folder("models"), stem, SUFFIX)
        name = new_file(free.stem, workspace).stem
        options = {"dataset": ("decisions.jsonl", to_json_lines(labelled)), "name": name}
        jobs.start("adapt", model, name, options)
    if job and job.name.startswith(stem):  # and not another queue's
        _adaptation(job)


def _adaptation(job: Job) -> None:
    if not (found := job.adaptation()):
        st.warning(plain_message(job.failure()))
        return
    show.finding(f"{job.name} is saved. {found['finding']}")
    shares = {
        when: st.column_config.NumberColumn(when.capitalize(), format="%.0f%%")
        for when in ("before", "after")
    }
    table = pd.DataFrame(found["figures"])
    st.dataframe(
        table.assign(before=100 * table["before"], after=100 * table["after"]),
        hide_index=True,
        column_config={"posts": "Tested on", "figure": "", "n": "Posts", **shares},
    )
    st.caption(
        "Choose the new model above to use it. The general test posts are model-written and "
        "model-labelled."
    )
