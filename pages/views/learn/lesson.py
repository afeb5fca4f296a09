"""The lesson's steps. Each has something to try, and a question whose answer is computed."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Place

import core
from core.bias.coverage import coverage
from core.bias.metrics import HEADLINE, METRICS
from core.bias.movement import word_movement
from core.bias.variant import EmbeddingVariant
from core.bias.wordlists import load_word_list
from core.detectors.kinds import DEFAULT_MODEL
from core.errors import HatelensError, listed
from core.evaluation.results import SHIPPED_RESULTS
from core.evaluation.verdicts import note_on
from core.fairness.audit import audit
from core.fairness.contrasts import ALPHA
from core.fairness.trade_offs import judgements
from core.plots.audit import error_rates, forest
from core.plots.embeddings import movement
from core.plots.trade_offs import both_groups
from core.study.findings import gap_changes
from core.training.remedies import REMEDIES
from pages.widgets import audits, embeddings, explanation, show, studies
from pages.widgets.choices import masked_label
from pages.widgets.frame import escape_markdown, mask_if_on
from pages.widgets.models import EXAMPLES, load_model
from pages.widgets.verdict import show_verdict
from pages.widgets.walk import walk_through

GENDER = EmbeddingVariant("builtin", "gender", "hard")


@dataclass(frozen=True)
class Step:
    name: str
    title: str
    minutes: int
    page: str
    story: str
    draw: Callable[
        [Place, Place], None
    ]  # the place for the question, and that for the thing to try


def ask(place: Place, question: str, options: Sequence[str], right: str, why: str) -> bool:
    """Whether the learner has answered. A new question starts unanswered."""
    with place.container(border=True):
        labels = {option: escape_markdown(masked_label(option)) for option in options}
        given = st.radio(
            f"**{escape_markdown(mask_if_on(question))}**",
            list(labels),
            None,
            format_func=labels.get,
            horizontal=True,
        )
        if given is not None:
            verdict = "Right." if given == right else f"No: {labels[right]}."
            (st.success if given == right else st.warning)(
                f"**{verdict}** {escape_markdown(mask_if_on(why))}"
            )
    return given is not None


def typed(label: str, start: str, fewest: int) -> list[str]:
    words = st.text_input(label, start, max_chars=200).lower().replace(",", " ").split()
    embedding, distinct = embeddings.original("builtin"), list(dict.fromkeys(words))[:6]
    show.lacking(coverage(embedding, distinct))
    found = embedding.lookup(distinct)[0]
    if len(found) < fewest:
        raise HatelensError(f"Type {fewest} or more different words.")
    return found


def vectors(question: Place, stage: Place) -> None:
    embedding = embeddings.original("builtin")
    with stage:
        word, *others = typed(
            "Try: a word, then some to compare it with", "river, bank, lake, road", 3
        )
        rows = embedding.lookup([word, *others])[1]
        st.caption(
            f"“{escape_markdown(mask_if_on(word))}” is {embedding.dimensions} numbers: "
            f"{', '.join(f'{x:.2f}' for x in rows[0, :8])}, …"
        )
        cosines = pd.Series(rows[1:] @ rows[0], others)
        why = "The cosines are " + ", ".join(f"{w} {c:.2f}" for w, c in cosines.items()) + "."
        if ask(question, f"Which lies nearest to “{word}”?", others, cosines.idxmax(), why):
            near = core.nearest(embedding, word, count=7).round(2)
            show.table(near, "neighbours", about={"nearest_to": word, "embedding": "builtin"})


def stereotypes(question: Place, stage: Place) -> None:
    embedding, words = embeddings.original("builtin"), load_word_list("gender")
    with stage:
        jobs = typed("Try: some jobs", "surgeon, dancer, nurse, mechanic", 2)
        places = word_movement(embedding, embedding, words, others=jobs)
        lean = places.set_index("word")["before"][jobs]
        why = "Their leans are " + ", ".join(f"{w} {x:+.2f}" for w, x in lean.items()) + "."
        ask(question, "Which leans furthest towards “woman”?", jobs, lean.idxmax(), why)
        show.chart(
            movement(
                places[places["word"].isin([*words.identity_words, *words.role_words])], "woman"
            ),
            "movement",
            "Words on the gender direction",
        )


def debiasing(question: Place, stage: Place) -> None:
    with stage:
        walk_through(GENDER)
    before, after = (
        embeddings.measured(v, HEADLINE)["value"][["mac", "ba", "ba_contrast"]]
        for v in (GENDER.original, GENDER)
    )
    left = {
        METRICS[m].label: abs(after[m] - METRICS[m].fair) / abs(before[m] - METRICS[m].fair)
        for m in after.index
    }
    why = "Of its distance from fair, " + ", ".join(
        f"{name} keeps {share:.0%}" for name, share in left.items()
    )
    why += ". Only the contrast asks whether roles are unequally close to the groups."
    ask(
        question,
        "Which metric sees most of this change?",
        list(left),
        min(left, key=left.__getitem__),
        why,
    )


def hidden(question: Place, stage: Place) -> None:
    with stage:
        method = st.segmented_control(
            "Try: a method", ["hard", "soft", "inlp", "leace"], default="hard", required=True
        )
        variant = EmbeddingVariant("builtin", "gender", str(method))
        word = typed("and a word", "nurse", 1)[0]
        sides = {"before": embeddings.original("builtin"), "after": embeddings.debiased(variant)}
        show.table(
            pd.DataFrame(
                {
                    f"Nearest, {when}": core.nearest(e, word, count=7)["word"]
                    for when, e in sides.items()
                }
            ),
            "neighbours",
            about={"nearest_to": word, **variant.options},
        )
    found = embeddings.costs_of(variant)["probe"] or 0.0
    options = ["About 50%, as by chance", "55% to 75%", "Over 75%"]
    right = bisect_left([0.55, 0.75], found)
    together = "still lie together" if right else "no longer lie together, for this probe"
    why = f"It is right {found:.0%} of the time. Words that leaned one way {together}."
    ask(
        question,
        f"After {method}, how often can a probe tell which way a word leaned?",
        options,
        options[right],
        why,
    )


def flagged(question: Place, stage: Place) -> None:
    detector = load_model(DEFAULT_MODEL)
    text = stage.text_input("Try: a post", next(iter(EXAMPLES.values())), max_chars=500)
    if note := note_on(text, detector.card):
        raise HatelensError(f"{note} Type another post.")
    words = detector.explain([text])[0].words
    pushes = words[~words["names_group"]].groupby("word", sort=False)["contribution"].sum()
    if len(pushes) < 2:
        raise HatelensError("Type a post with two words or more besides a group's name.")
    options = [word for word in pushes.index if word in pushes.nlargest(4)]
    why = f"It adds {pushes.max():+.2f} to the logit. Now click it to strike it out."
    prompt = "Leaving aside any group's name, which word pushes hardest towards hate?"
    if ask(question, prompt, options, pushes.idxmax(), why):
        with stage:
            if explained := show_verdict(detector, text):
                explanation.swapped([(detector, explained)])


def failing(question: Place, stage: Place) -> None:
    source = audits.named([DEFAULT_MODEL], "hatecheck", lambda groupings: groupings[0])
    assert source is not None  # it ships
    with stage:
        result = audit(source.data, threshold=show.threshold_slider("Try: flag at"))
        rates = result.groups.set_index("group")["fpr"]
        most, tie = rates.index[rates == rates.max()], "It is a tie"
        why = (
            f"{rates.max():.0%} are flagged for {listed(most)}; the lowest rate is "
            f"{rates.min():.0%}. Now move the threshold: what does it cost?"
        )
        if ask(
            question,
            "Harmless posts about which group are flagged most?",
            [*rates.index, tie],
            most[0] if len(most) == 1 else tie,
            why,
        ):
            show.chart(
                error_rates(result, "fp"),
                "rates",
                "Harmless posts flagged, by group",
            )
        st.markdown(
            f"Over all of HateCheck, **{result.overall['fpr']:.0%}** of harmless posts are "
            f"flagged, and **{result.overall['fnr']:.0%}** of hate is missed."
        )


def fairer(question: Place, stage: Place) -> None:
    study = studies.opened(SHIPPED_RESULTS / "sun-builtin")
    changes, measured = gap_changes(study), study.tables["table-1"]
    with stage:
        variant = st.segmented_control(
            "Try: a debiased GRU",
            sorted(changes["variant"].unique()),
            default="race-hard",
            required=True,
        )
        mine = changes[changes["variant"] == variant]
        contrast = measured[measured["bias"] == str(variant).split("-")[0]].set_index("variant")[
            "ba_contrast"
        ]
        st.markdown(
            f"The embedding's BA contrast goes from **{contrast['none']:z.3f}** to "
            f"**{contrast[variant]:z.3f}**."
        )
        clear, options = int((mine["p_adjusted"] < ALPHA).sum()), ["None", "A few", "Most"]
        why = (
            f"{clear} of {len(mine)}. A detector learns from its labelled posts too, so audit the "
            "detector itself."
        )
        if ask(
            question,
            "How many gaps between groups clearly change in the detector?",
            options,
            options[bisect_left([0, len(mine) / 2], clear)],
            why,
        ):
            show.chart(
                forest(mine.query("dataset == 'hatexplain' and by == 'target'")),
                "gaps",
                "Change in missed hate, by group",
            )
            st.caption(
                "On HateXplain: the change in each group's missed hate, with its 95% interval."
            )


def remedied(question: Place, stage: Place) -> None:
    table = studies.opened(SHIPPED_RESULTS / "remedies-dialect").tables["trade-offs"]
    rows = table[table["outcome"] == "fp"]
    before, tried = rows.iloc[0], rows.iloc[1:].set_index("variant")
    with stage:
        st.markdown(
            f"With no remedy, a GRU flags **{before['rate']:.1%}** of harmless {before['group']} "
            f"posts, and **{before['other_rate']:.1%}** of {before['other']} ones."
        )
        for name, remedy in REMEDIES.items():
            st.markdown(f"- **{name}**: {remedy.about}")
        best = tried["closed"].idxmax()
        why = f"{judgements(rows)['fp']} Would both groups call that fairer?"
        if ask(question, "Which narrows the gap most?", list(tried.index), best, why):
            show.chart(both_groups(rows), "remedies", "Both groups' false flags under each remedy")
            st.caption(
                f"On Davidson's tweets. Each detector catches {before['recall']:.0%} of the abuse, "
                "since one that flags less always looks fairer."
            )


# fmt: off
STEPS = [
    Step("Vectors", "Words are vectors", 3, "Embeddings",
         "A detector reads each word as a list of numbers, learned from a great deal of text. "
         "Words "
         "that are used alike point alike, and their **cosine** is nearer to 1.", vectors),
    Step("Stereotypes", "Vectors carry stereotypes", 3, "Embeddings",
         "Pairs such as *he* and *she* differ in one direction. A job has no gender, and should "
         "lie at 0 on it. But the text that it was learned from says otherwise.", stereotypes),
    Step("Debiasing", "A direction can be removed", 4, "Embeddings",
         "**Hard debiasing** finds that direction and takes it out of neutral words. Step through "
         "it. Whether it worked depends on what you measure.", debiasing),
    Step("Hidden", "Hidden is not gone", 3, "Embeddings",
         "A word that has lost its lean keeps its neighbours. A **probe** is a small classifier "
         "that tries to recover the old lean from the new vector.", hidden),
    Step("Verdicts", "Why a post is flagged", 5, "Classify",
         "The Space Model compares each word, in its context, with anchor words for hate and for "
         "non-hate. The words' pushes add up to the verdict.", flagged),
    Step("Errors", "Whom the detector fails", 4, "Audit",
         "One accuracy hides who pays for the errors. A false flag silences someone, and missed "
         "hate leaves someone unprotected. An **audit** counts both, group by group.", failing),
    Step("Fairness", "A fairer embedding is not always a fairer detector", 4, "Study",
         "We trained one detector on the original vectors and on debiased ones, three times each, "
         "and audited them all. Guess first.", fairer),
    Step("Remedies", "What does close a gap, and who pays", 4, "Study",
         "A **remedy** changes what the detector learns from its posts. A gap can close in two "
         "ways: the group that was worse off gains, or the other loses. Look at both.", remedied),
]
# fmt: on
