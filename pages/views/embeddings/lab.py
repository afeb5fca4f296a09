"""The views of an embedding before and after debiasing."""

import pandas as pd
import streamlit as st

import core
from core.bias.methods import METHODS
from core.bias.metrics import METRICS, drivers
from core.bias.movement import word_movement
from core.bias.sun import sun_table
from core.bias.variant import EmbeddingVariant
from core.bias.wordlists import WordList, load_word_list
from core.embeddings.embedding import Embedding
from core.plots import embeddings as plots
from pages.widgets import embeddings, show
from pages.widgets.choices import IN_URL, pick_frequent, pick_one
from pages.widgets.frame import escape_markdown, mask_if_on
from pages.widgets.visitors import current_workspace

QUALITY = {"simlex": "SimLex-999", "wordsim": "WordSim-353"}


def _pair(variant: EmbeddingVariant, protocol: str) -> tuple[Embedding, Embedding, WordList]:
    return (
        embeddings.original(variant.embedding),
        embeddings.debiased(variant, protocol),
        load_word_list(variant.bias, current_workspace()),
    )


def _pick_metric(label: str, default: str, key: str) -> str:
    names = list(METRICS)
    return st.selectbox(
        label,
        names,
        names.index(default),
        format_func=lambda m: METRICS[m].label,
        key=key,
        width=200,
        **IN_URL,
    )


def direction(variant: EmbeddingVariant, protocol: str) -> None:
    before, after, words = _pair(variant, protocol)
    places = word_movement(before, after, words, exact=protocol == "paper")
    show.chart(
        plots.movement(show.masked(places), list(words.roles)[-1]),
        "movement",
        "Identity and role words before and after debiasing",
    )
    st.caption(
        "Hollow marks are before, and solid ones after. In a fair embedding the roles sit on the "
        "zero line, and hard debiasing lets identity words keep their difference. **Why can MAC "
        "and BA get worse meanwhile?** They measure how *close* identity words are to roles, not "
        "how *unequally* close. BA contrast measures the inequality itself."
    )
    show.download(places, "positions")


def all_metrics(variant: EmbeddingVariant, protocol: str) -> None:
    before, after = (
        embeddings.measured(v, tuple(METRICS), protocol) for v in (variant.original, variant)
    )
    table = pd.concat(
        [before["value"].rename("before"), after.rename(columns={"value": "after"})], axis=1
    ).astype(float)
    table = table[["before", "after", "low", "high", "p", "fair"]].assign(
        meaning=[m.meaning for m in METRICS.values()]
    )
    table = table.rename(index=lambda name: METRICS[name].label).reset_index(names="metric")
    left, right = st.columns([7, 3], gap="large")
    with left:
        number = st.column_config.NumberColumn(format="%.3f")
        show.table(
            table,
            "bias",
            latex=True,
            column_config=dict.fromkeys(["before", "after", "low", "high", "p"], number),
        )
        st.caption(
            "Low to high is a 95% interval for the value after, from resampling the word list. p "
            "is WEAT's, by permutation."
        )
    with right:
        metric = _pick_metric("Which words drive", "ba_contrast", "driven")
        found = drivers(
            embeddings.debiased(variant, protocol),
            variant.bias,
            metric,
            protocol,
            current_workspace(),
        )
        if found.empty:
            st.caption("No word changes it.")
        else:
            show.chart(
                plots.drivers(show.masked(found)), "drivers", "The words that move the metric most"
            )


@st.cache_resource(
    max_entries=16, show_spinner="Trying every method…", hash_funcs=embeddings.BY_CONTENT
)
def _compared(embedding: str, words: WordList, k: int, frequent: int) -> pd.DataFrame:
    return core.compare_methods(
        embeddings.original(embedding), words, k, frequent, workspace=current_workspace()
    )


def costs(variant: EmbeddingVariant, protocol: str) -> None:
    words = load_word_list(variant.bias, current_workspace())
    before, after = (
        embeddings.costs_of(variant.original, protocol),
        embeddings.costs_of(variant, protocol),
    )
    chance = (
        "How often a probe still tells which group a word leaned to. Chance is "
        f"{1 / len(words.roles):.2f}."
    )
    about = {
        name: (label, "Agreement with people on which words are alike. Higher is better.")
        for name, label in QUALITY.items()
    }
    show.figures(
        (
            label,
            "n/a" if after[name] is None else f"{before[name]:.3f} → {after[name]:.3f}",
            meaning,
        )
        for name, (label, meaning) in (about | {"probe": ("Still recoverable", chance)}).items()
    )
    with st.container(horizontal=True, gap="medium"):
        metric = _pick_metric("Bias, by", "ba_contrast", "traded")
        quality = pick_one("Quality, by", list(QUALITY), "quality", format_func=QUALITY.get)
    table = _compared(variant.embedding, words, variant.k, variant.frequent)
    chosen = METRICS[metric]
    show.chart(
        plots.trade_off(table, metric, chosen.fair, quality, (chosen.label, QUALITY[quality])),
        "trade-off",
        "Bias against quality for every method",
    )
    st.caption(
        "Top left is best. The line is soft debiasing as λ grows. Random shows how far a metric "
        "moves with no debiasing at all."
    )
    show.download(table, "methods")


def explore(variant: EmbeddingVariant, protocol: str) -> None:
    before, after, words = _pair(variant, protocol)
    heads, role = list(words.roles), list(words.roles.values())[-1][:2][-1]
    with st.container(horizontal=True, gap="medium"):
        word = st.text_input("Word", role, max_chars=100, width=200).strip()
        start = st.text_input("As this…", heads[0], max_chars=100, width=160).strip()
        end = st.text_input(
            "…is to the word, so is this to what?", heads[-1], max_chars=100, width=260
        ).strip()
        frequent = (
            variant.frequent if "frequent" in METHODS[variant.debias].settings else pick_frequent()
        )
    if not (word and start and end):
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
            show.table(table.round(2), "analogies" if minus else "neighbours")
    place = word_movement(before, after, words, protocol == "paper", [word]).set_index("word")
    if word in place.index:
        st.markdown(
            f"On the bias direction, “{escape_markdown(mask_if_on(word))}” goes from "
            f"**{place.at[word, 'before']:+z.3f}** to **{place.at[word, 'after']:+z.3f}**. Above 0 "
            f"is towards “{escape_markdown(mask_if_on(heads[-1]))}”. An analogy never answers "
            "with a word of the question, so it finds a stereotype even where there is none."
        )


def follows_paper() -> bool:
    return bool(st.session_state.get("paper", st.query_params.get("paper") == "true"))


def published(variant: EmbeddingVariant, protocol: str) -> None:
    name, table = sun_table(variant.embedding, variant.bias)
    left, right = st.columns(2, gap="large")
    with left:
        tested = (
            ""
            if name == variant.embedding and len(table)
            else " The paper did not test your choice."
        )
        st.caption(f"Sun's Table 1, as published for {name}.{tested}")
        number = st.column_config.NumberColumn(format="%.3f")
        show.table(table, "sun-table-1", column_config=dict.fromkeys(["MAC", "BA", "RNSA"], number))
    with right:
        st.toggle(
            "Follow the paper's protocol",
            key="paper",
            help=(
                "Exact spellings, Hu and Liu's sentiment words (a small download), and hard "
                "debiasing of the role words only."
            ),
            **IN_URL,
        )
        st.markdown(
            "Our BA is the paper's printed formula, which does not give its table. Our soft "
            "debiasing solves the paper's stated problem exactly, which its code does not, so "
            "those rows differ too."
        )
