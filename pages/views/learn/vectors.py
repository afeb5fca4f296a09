"""The lesson's steps on embeddings. Each draws in two columns, which a phone shows in order."""

from bisect import bisect_left

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Place

import core
from core.bias.methods import METHODS, method_title
from core.bias.metrics import HEADLINE, METRICS
from core.bias.movement import word_movement
from core.bias.variant import EmbeddingVariant
from core.bias.wordlists import load_word_list
from core.embeddings import BUILTIN
from core.plots.embeddings import leans
from pages.views.learn.questions import (
    NONE,
    as_shown,
    ask,
    highest,
    highest_above_zero,
    plain,
    typed,
)
from pages.widgets import controls, embeddings, show
from pages.widgets.charts import chart
from pages.widgets.frame import escape_markdown, mask_if_on
from pages.widgets.glossary import defined
from pages.widgets.walk import walk_through

GENDER = EmbeddingVariant(BUILTIN, "gender", "hard")
LANDMARKS = ["he", "man", "woman", "she"]


def nearness(first: Place, second: Place) -> None:
    embedding = embeddings.original(BUILTIN)
    with first:
        label = "Try: a word, then some to compare it with"
        if not (words := typed(label, "words", "river, bank, lake, road", embedding, 3)):
            return
        (word, *others), shown, rows = words, as_shown(words), embedding.lookup(words)[1]
        cosines = pd.Series(rows[1:] @ rows[0], others)
        figures = ", ".join(f"{shown[other]} {value:z.2f}" for other, value in cosines.items())
        options, why = {other: shown[other] for other in others}, f"The cosines are: {figures}."
        answered = ask(f"Which lies nearest to “{word}”?", options, highest(cosines), why)
    with second:
        numbers = ", ".join(f"{x:z.2f}" for x in rows[0, :12])
        st.markdown(f"**“{escape_markdown(shown[word])}” is {embedding.dimensions} numbers:**")
        st.code(f"{numbers}, …", None, wrap_lines=True)
        if answered:
            st.markdown("**Its nearest words, of all that the embedding has:**")
            near = core.nearest(embedding, word, count=5)
            show.table(near, "neighbours", about={"nearest_to": word, "embedding": BUILTIN})


def stereotypes(first: Place, second: Place) -> None:
    embedding, words = embeddings.original(BUILTIN), load_word_list("gender")
    with first:
        start = "surgeon, dancer, nurse, mechanic"
        jobs = typed("Try: some jobs, with commas between them", "jobs", start, embedding, 2)
        places = word_movement(embedding, embedding, words, others=[*LANDMARKS, *jobs])
        lean, shown = places.set_index("word")["before"], as_shown([*jobs, *LANDMARKS])
        if not (jobs and _ask_which_leans(lean[jobs], shown)):
            jobs = []
    with second:
        drawn = lean[list(dict.fromkeys([*LANDMARKS, *jobs]))]
        figure = leans(drawn.rename(shown), drawn.index.isin(jobs), list(words.roles))
        chart(figure, "leans", "Words on the direction from man to woman")
        st.caption(
            "Your words are purple." if jobs else "Answer, and your words will join these four."
        )


def _ask_which_leans(lean: pd.Series, shown: dict[str, str]) -> bool:
    right = highest_above_zero(lean)
    figures = ", ".join(f"{shown[job]} {value:+z.2f}" for job, value in lean.items())
    why = f"Above 0 is toward “woman”, and the leans are: {figures}."
    options = {job: shown[job] for job in lean.index} | plain([NONE])
    return ask("Which leans furthest toward “woman”?", options, right, why)


def debiasing(first: Place, second: Place) -> None:
    with first:
        walk_through(GENDER)
    names = ["mac", "ba", "ba_contrast"]
    fair = pd.Series({name: METRICS[name].fair for name in names})
    before, after = (
        (embeddings.measured(variant, HEADLINE)["value"][names].astype(float) - fair).abs()
        for variant in (GENDER.original, GENDER)
    )
    options, gain = {name: METRICS[name].label for name in names}, 1 - after / before
    moves = (
        f"{options[name]} moves {abs(share):.0%} {'toward' if share >= 0 else 'away from'} fair."
        for name, share in gain.items()
    )
    why = f"{' '.join(moves)} Only BA contrast asks whether a role is nearer to one group."
    with second:
        st.markdown(defined(*options.values()))
        ask("Which metric shows the largest gain?", options, highest(gain), why)


def hidden(first: Place, second: Place) -> None:
    original = embeddings.original(BUILTIN)
    with first:
        titles = {name: method_title(name) for name in ("hard", "soft", "inlp", "leace")}
        method = controls.segments("Try: a method", titles, "tried")
        st.caption(METHODS[method].about)
        variant = EmbeddingVariant(BUILTIN, "gender", method)
        if words := typed("and a word or a phrase", "word", "nurse", original, 1):
            if words[1:]:
                st.caption(escape_markdown(f"These are for the first, “{mask_if_on(words[0])}”."))
            sides = {"before": original, "after": embeddings.debiased(variant)}
            near = {
                f"Nearest words, {when}": core.nearest(vectors, words[0], count=5)["word"]
                for when, vectors in sides.items()
            }
            about = {"nearest_to": words[0], **variant.options}
            show.table(pd.DataFrame(near), "neighbours", about=about)
    found = round(embeddings.costs_of(variant)["probe"] or 0.0, 2)
    options = ["Up to 55%, like guessing", "56% to 75%", "Over 75%"]
    right = bisect_left([0.55, 0.75], found)
    together = "still lie together" if right else "no longer lie together, for this probe"
    why = f"It is right {found:.0%} of the time. Words that leaned one way {together}."
    question = "After this method, how often can a probe tell which way a word leaned?"
    with second:
        ask(question, plain(options), [options[right]], why, method)
