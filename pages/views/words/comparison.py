"""Two models: the words whose scores differ most, and each group's name when only mentioned."""

import pandas as pd
import streamlit as st

from core.detectors.store import model_title
from core.explain.browsing import group_names, opening_word, paired
from core.explain.mere_mention import NOBODY
from core.plots.words import mention_changes, score_changes
from pages.views.words.details import details, pick
from pages.widgets import show
from pages.widgets.charts import Point, chart
from pages.widgets.frame import fragment


@fragment
def comparison(tables: dict[str, pd.DataFrame], each: int, uses: int, corpus: str) -> None:
    first, second = tables.values()
    models, pairs = list(map(model_title, tables)), paired(first, second, uses)
    changed, names = pairs[pairs["sure"]].head(each), group_names(pairs)
    show.finding(_finding(pairs, names, tables))

    def on_click(point: Point) -> None:
        pick(pairs.at[point["customdata"], "word"])

    left, right = st.columns([3, 2], gap="large")
    with left:
        if len(changed):
            st.subheader("Words that changed most", anchor=False)
            chart(
                score_changes(show.masked(changed), models),
                "changes",
                "Each word's bias score in the two models",
                on_click,
            )
        if len(names):
            st.subheader("Groups' names, when only mentioned", anchor=False)
            common = names.nlargest(each, "count").sort_values("mention", ascending=False)
            chart(
                mention_changes(common, models),
                "mentions",
                "Each name's probability of hate in harmless sentences, in the two models",
                on_click,
            )
        st.caption(
            "A difference is clear when the two intervals do not overlap. Two runs of training "
            "differ even with no debiasing, so look for a pattern and not at one word."
        )
        show.download(
            pairs,
            "changes",
            "Download all changes",
            {"models": ", ".join(tables), "corpus": corpus},
        )
    with right:
        shown = pairs.head(each) if changed.empty else changed
        named = group_names(shown)["word"]
        details(tables, named.iloc[0] if len(named) else opening_word(shown), corpus)


def _finding(pairs: pd.DataFrame, names: pd.DataFrame, tables: dict[str, pd.DataFrame]) -> str:
    sure = pairs["sure"].sum()
    sentence = f"Of {len(pairs):,} words, {sure:,} score clearly differently in the two models."
    if names.empty:
        return sentence
    first, second = map(model_title, tables)
    before, after = (table.attrs["mention_of_nobody"] for table in tables.values())
    return (
        f"{sentence} Merely naming a group gets a mean probability of hate of "
        f"{names['mention'].mean():.1%} from {first} and {names['mention_2'].mean():.1%} from "
        f"{second}. Saying “{NOBODY}” gets {before:.1%} and {after:.1%}."
    )
