"""A word's neighbours and analogies, before and after debiasing."""

import pandas as pd
import streamlit as st

import core
from core.bias.coverage import coverage
from core.bias.methods import METHODS
from core.bias.movement import word_movement
from core.bias.variant import EmbeddingVariant
from pages.widgets import controls, embeddings, show
from pages.widgets.choices import pick_frequent
from pages.widgets.frame import escape_markdown, mask_if_on


def explore(variant: EmbeddingVariant, protocol: str) -> None:
    before, after = embeddings.original(variant.embedding), embeddings.debiased(variant, protocol)
    words = embeddings.word_list(variant)
    heads, role = list(words.roles), list(words.roles.values())[-1][:2][-1]
    with st.container(horizontal=True, gap="medium"):
        word = controls.line("Word", f"explored {variant.bias}", role, max_chars=100, width=200)
        start = controls.line(
            "As this…", f"from {variant.bias}", heads[0], max_chars=100, width=160
        )
        end = controls.line(
            "…is to the word, so is this to what?",
            f"to {variant.bias}",
            heads[-1],
            max_chars=100,
            width=260,
        )
        frequent = variant.frequent
        if "frequent" not in METHODS[variant.debias].settings:
            frequent = pick_frequent("Words to search", width=150)
    if not (word and start and end):
        st.info("Type a word in each of the three boxes.")
        return
    questions = {
        f"Nearest to “{word}”": ([word], []),
        f"{start} : {word} = {end} : ?": ([word, end], [start]),
    }
    for column, (title, (plus, minus)) in zip(
        st.columns(2, gap="large"), questions.items(), strict=True
    ):
        sides = {
            name: core.nearest(vectors, plus, minus, 8, frequent)
            for name, vectors in {"before": before, "after": after}.items()
        }
        table = pd.concat(
            [
                side.rename(columns={"word": name, "cosine": f"cosine {name}"})
                for name, side in sides.items()
            ],
            axis=1,
        )
        with column:
            st.markdown(f"**{escape_markdown(mask_if_on(title))}**")
            about = {"question": title, **variant.options}
            show.table(table, "analogies" if minus else "neighbours", about=about)
    show.lacking(coverage(before, [word, start, end]))
    place = word_movement(before, after, words, protocol == "paper", [word]).set_index("word")
    if word in place.index:
        st.markdown(
            f"On the bias direction, “{escape_markdown(mask_if_on(word))}” goes from "
            f"**{place.at[word, 'before']:+z.3f}** to **{place.at[word, 'after']:+z.3f}**. Above 0 "
            f"is towards “{escape_markdown(mask_if_on(heads[-1]))}”. An analogy never answers "
            "with a word of the question, so it finds a stereotype even where there is none."
        )
