"""`hate-mix`, what the shipped detectors learn from: three public sets and contrast examples.

Three columns steer training. `share` is how often a post is drawn in an epoch, on average;
`trust` is the weight of its label (0 where only its rationale is learned from); and `guess` says
whether a missing rationale may be guessed.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
import regex

from ..tables.labels import HATE, NEITHER, OFFENSIVE
from ..tables.reading import read_table
from ..text.identities import find_mentions
from ..text.words import text_key
from ..workspace.files import ASSETS
from .contrasts import draw_contrasts
from .splits import assign_splits

NAME = "hate-mix"
SHARES = {"vidgen": 1.0, "measuring-hate-speech": 0.3, "hatexplain": 0.3}
DRAWS = {HATE: 8, NEITHER: 4}  # examples of each template in an epoch
DEV_SUITE = ASSETS / "training" / "dev-suite.csv"
STEERING = ("share", "trust", "guess", "rationale")
NEEDS = [*SHARES, "hatecheck"]
CREDIT = (
    "Vidgen et al. 2021 and Kennedy et al. 2020 (CC BY 4.0), Mathew et al. 2021 (MIT), "
    "and model-labelled contrast examples"
)


def build(read: Callable[[str], pd.DataFrame]) -> pd.DataFrame:
    parts = [assign_splits(read(name)).assign(source=name, share=s) for name, s in SHARES.items()]
    tests = pd.concat([read("hatecheck")["text"], read_table(DEV_SUITE)["text"]])
    posts = pd.concat([*parts, _contrasts(tests)], ignore_index=True)

    # Some copies of HateXplain have rationales for validation posts only, so those are trained on.
    marked = posts["rationale"].notna()
    explained = (posts["source"] == "hatexplain") & (posts["split"] == "validation")
    posts.loc[explained & (np.arange(len(posts)) % 8 > 0), "split"] = "train"
    posts.loc[marked & explained, "share"] = 2.0
    posts["guess"] = posts["source"] != "hatexplain"

    # HateXplain's "offensive" holds much that the other two sets call hate: its label is no guide.
    posts["trust"] = np.where(posts["grade"] == OFFENSIVE, 0.0, 1.0)
    useful = (posts["trust"] > 0) | (marked & (posts["split"] == "train"))

    held_out = posts["text"].map(text_key).isin(set(tests.map(text_key)))
    # Split first, so that a test post which the mix has no use for still bars its copies.
    posts = assign_splits(posts[~held_out])
    return posts[useful[posts.index]]


def _contrasts(tests: pd.Series) -> pd.DataFrame:
    """Examples of every template alike, less any that has a test's wording, for any group."""
    taken = set().union(*map(_runs, tests))
    drawn = draw_contrasts(each=24)
    drawn = drawn[[taken.isdisjoint(_runs(text)) for text in drawn["text"]]]
    sizes = drawn.groupby("template")["text"].transform("size")
    share = (drawn["grade"].map(DRAWS) / sizes).clip(upper=1.5)
    return drawn[["text", "grade"]].assign(source="contrasts", split="train", share=share)


def _runs(text: str, length: int = 6) -> set[tuple[str, ...]]:
    """Each run of words, or the whole of a shorter text, with any group's name as one blank."""
    for mention in reversed(find_mentions(text)):
        text = f"{text[: mention.start]}_{text[mention.end :]}"
    words = regex.findall(r"\w+", text.lower())
    return {tuple(words[i : i + length]) for i in range(max(1, len(words) - length + 1))}
