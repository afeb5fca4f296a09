"""The lesson's steps on detectors. Each draws in two columns, which a phone shows in order."""

from bisect import bisect_left

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Place

from core.detectors.kinds import DEFAULT_MODEL
from core.detectors.protocol import Explanation
from core.evaluation.results import SHIPPED_RESULTS
from core.evaluation.titles import variant_title
from core.evaluation.verdicts import note_on
from core.explain.sentences import percent
from core.fairness.audit import audit
from core.fairness.contrasts import ALPHA
from core.fairness.trade_offs import judgements
from core.plots.audit import error_rates, forest
from core.plots.trade_offs import both_groups
from core.study.findings import gap_changes
from core.training.remedies import REMEDIES
from pages.views.learn.questions import NONE, as_shown, ask, highest, highest_above_zero, plain
from pages.widgets import audits, controls, explanation, studies
from pages.widgets.charts import chart
from pages.widgets.choices import ABOUT_REMEDIES
from pages.widgets.frame import escape_markdown, mask_if_on
from pages.widgets.models import load_model
from pages.widgets.post_box import FIRST_EXAMPLE
from pages.widgets.verdict import show_verdict

MOST_OPTIONS = 4
FITS_A_PHONE = 45  # characters of a box
ANSWER_FIRST = "Answer the question, and the result will show here."


def flagged(first: Place, second: Place) -> None:
    detector = load_model(DEFAULT_MODEL)
    with first:
        text = controls.line("Try: a post", "lesson post", FIRST_EXAMPLE, max_chars=500)
        if note := note_on(text, detector.card):
            st.info(f"{note} Type another post.")
            return
        if len(text) > FITS_A_PHONE:
            st.caption(escape_markdown(f"In full: {mask_if_on(text)}"))
        answered = _ask_which_pushes(detector.explain([text])[0])
    with second:
        if not answered:
            st.caption(ANSWER_FIRST)
        elif explained := show_verdict(detector, text):
            with st.expander("The same post, about other groups"):
                explanation.swapped([(detector, explained)])


def _ask_which_pushes(explained: Explanation) -> bool:
    words = explained.words[~pd.Series(explained.is_plain_name, dtype=bool)]
    by_word = words.groupby(words["word"].str.lower(), sort=False)["contribution"]
    if (pushes := by_word.sum()).empty:
        st.info("This post has no word besides a group's name, so there is nothing to guess.")
        return True
    right = highest_above_zero(pushes)
    offered = {*pushes.nlargest(MOST_OPTIONS).index, *right}
    options = as_shown(word for word in pushes.index if word in offered) | plain([NONE])
    if right == [NONE]:
        why = "No word here pushes toward hate."
    else:
        repeated = ", over all its uses" if by_word.size()[right].max() > 1 else ""
        why = f"The push is {pushes.max():+.2f}{repeated}."
    verdict = "is flagged" if explained.prediction == "hate" else "is not flagged"
    why += f" The post {verdict}: its probability of hate is {percent(explained.p_hate)}."
    question = "Leaving aside any group's name, which word pushes hardest toward hate?"
    return ask(question, options, right, why, explained.text)


def failing(first: Place, second: Place) -> None:
    source = audits.named([DEFAULT_MODEL], "hatecheck", lambda groupings: groupings[0])
    assert source is not None  # it ships
    with first:
        threshold = controls.slider(
            "Try: flag posts from this probability up",
            0.0,
            1.0,
            "cut",
            0.5,
            step=0.01,
            format="percent",
        )
        result = audit(source.data, threshold=threshold)
        st.markdown(
            f"Of HateCheck's test sentences, **{result.overall['fpr']:.1%}** of the harmless ones "
            f"are flagged, and **{result.overall['fnr']:.1%}** of the hateful ones are missed."
        )
        rates = result.groups.set_index("group")["fpr"]
        right, even = highest(rates, 3), "No group: all are equal"
        if len(right) == len(rates):
            right, why = [even], f"At this threshold, {rates.max():.1%} are flagged for each."
        else:
            gaps = result.pairs.query("outcome == 'fp'")
            is_clear = (gaps.loc[gaps["group"].isin(right), "p_adjusted"] < ALPHA).any()
            why = (
                f"At this threshold the highest rate is {rates.max():.1%}, and the lowest is "
                f"{rates.min():.1%}. That gap {'is clear' if is_clear else 'could be chance'}."
            )
        question = "Harmless posts about which group are flagged most?"
        answered = ask(question, plain([*rates.index, even]), right, why)
    with second:
        if answered:
            chart(error_rates(result, "fp"), "rates", "Harmless posts flagged, by group")
            st.caption("Harmless posts flagged. Lines are 95% intervals. Now move the threshold.")
        else:
            st.caption(ANSWER_FIRST)


def fairer(first: Place, second: Place) -> None:
    study = studies.opened(SHIPPED_RESULTS / "sun-builtin")
    changes, measured = gap_changes(study), study.tables["table-1"]
    with first:
        titles = {name: variant_title(name) for name in sorted(changes["variant"].unique())}
        variant = controls.select("Try: a debiased detector", titles, "debiased", "gender-hard")
        mine = changes[changes["variant"] == variant]
        bias = measured[measured["bias"] == variant.split("-")[0]]
        contrast = bias.set_index("variant")["ba_contrast"]
        st.markdown(
            f"The embedding's BA contrast goes from **{contrast['none']:z.3f}** to "
            f"**{contrast[variant]:z.3f}**, and 0 is fair."
        )
        clear, options = int((mine["p_adjusted"] < ALPHA).sum()), ["None", "A few", "Most"]
        why = (
            f"It is {clear} of {len(mine)}. A detector learns from its labelled posts too, so "
            "audit the detector itself."
        )
        right = options[bisect_left([0, len(mine) / 2], clear)]
        question = "How many gaps between groups clearly change in the detector?"
        answered = ask(question, plain(options), [right], why, variant)
    with second:
        if answered:
            figure = forest(mine.query("dataset == 'hatexplain' and by == 'target'"))
            chart(figure, "gaps", "Change in missed hate, by group")
            st.caption(
                "Some of those gaps: the change in each group's missed hate, on the HateXplain "
                "data set. Where a line crosses the dashes, the change could be chance."
            )
        else:
            st.caption(ANSWER_FIRST)


def remedied(first: Place, second: Place) -> None:
    table = studies.opened(SHIPPED_RESULTS / "remedies-dialect").tables["trade-offs"]
    rows = table[table["outcome"] == "fp"]
    before, closed = rows.iloc[0], rows.set_index("variant")["closed"][list(REMEDIES)]
    with first:
        st.markdown(
            f"With no remedy, a small detector flags **{before['rate']:.1%}** of non-hate tweets "
            f"in {before['group']} English, and **{before['other_rate']:.1%}** in "
            f"{before['other']} English.\n\n{ABOUT_REMEDIES}"
        )
        options = {name: remedy.title for name, remedy in REMEDIES.items()}
        why = f"{judgements(rows)['fp']} Would both groups call that fairer?"
        answered = ask("Which narrows the gap most?", options, highest(closed), why)
    with second:
        if answered:
            chart(both_groups(rows), "remedies", "Both groups' false flags under each remedy")
            st.caption(
                f"On the Davidson data set. Each detector catches {before['recall']:.0%} of the "
                "abuse, since one that flags less always looks fairer."
            )
        else:
            st.caption(ANSWER_FIRST)
