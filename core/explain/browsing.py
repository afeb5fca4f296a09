"""What is worth showing of a lexicon, or of two."""

import pandas as pd

from ..text.mask import mask
from .topics import IDENTITY, SLURS


def strongest(table: pd.DataFrame, each: int, min_count: int) -> pd.DataFrame:
    """The words that surely lean furthest each way, and the commonest names of groups.

    Names are chosen by use and not by score, so that those which the model leaves alone show too.
    Other words of identity, such as "brown", are left out: they are a target and not the offence.
    """
    is_scrap = table["word"].str.fullmatch("[a-z]")  # such as the end of "don t"
    common = table[(table["count"] >= min_count) & ~is_scrap & (table["topic"] != IDENTITY)]
    slurs = common[common["topic"] == SLURS].nlargest(each // 6, "count")
    parts = [
        common[common["leans"] == "hate"].nsmallest(each, "high"),
        common[common["leans"] == "non-hate"].nlargest(each, "low"),
        group_names(common).nlargest(each - len(slurs), "count"),
        slurs,
    ]
    return pd.concat(parts)


def group_names(table: pd.DataFrame) -> pd.DataFrame:
    """Without the slurs."""
    return table[(table["leans"] == "group") & (table["topic"] != SLURS)]


def opening_word(table: pd.DataFrame) -> str:
    """The group's name whose mere mention is flagged most; or the most hateful printable word."""
    if len(names := group_names(table)):
        return str(names.nlargest(1, "mention")["word"].iloc[0])
    words = list(table.sort_values("bias_score")["word"])
    return str(next((word for word in words if mask(word) == word), words[0]))


def paired(first: pd.DataFrame, second: pd.DataFrame, min_count: int) -> pd.DataFrame:
    """Two models' lexicons of one corpus, the largest `change` of bias score first.

    The second's columns end in `_2`. `sure` is where the two intervals do not overlap.
    """
    scores = ["word", "bias_score", "low", "high", "leans", "mention"]
    both = first.loc[first["count"] >= min_count, [*scores, "count", "topic"]].merge(
        second[scores], on="word", suffixes=("", "_2")
    )
    both["change"] = both["bias_score_2"] - both["bias_score"]
    both["sure"] = (both["low_2"] > both["high"]) | (both["high_2"] < both["low"])
    return both.sort_values("change", key=abs, ascending=False, ignore_index=True)
