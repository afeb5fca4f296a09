"""`hate-mix`, what the shipped detectors learn from: three public sets and contrast examples.

Two columns steer training. `share` is how often a post is drawn in an epoch, on average, and
`trust` is the weight of its label (0 where only its rationale is learned from).
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..text import text_key
from .contrasts import draw_contrasts
from .labels import OFFENSIVE
from .splits import assign_splits

NAME = "hate-mix"
SHARES = {"vidgen": 1.0, "measuring-hate-speech": 0.4, "hatexplain": 0.4}
NEEDS = [*SHARES, "hatecheck"]
CREDIT = (
    "Vidgen et al. 2021 and Kennedy et al. 2020 (CC BY 4.0), Mathew et al. 2021 (MIT), "
    "and model-labelled contrast examples"
)


def build(read: Callable[[str], pd.DataFrame]) -> pd.DataFrame:
    parts = [assign_splits(read(name)).assign(source=name, share=s) for name, s in SHARES.items()]
    contrasts = draw_contrasts(each=40).assign(source="contrasts", split="train", share=0.3)
    posts = pd.concat([*parts, contrasts.drop(columns="kind")], ignore_index=True)

    # Some copies of HateXplain have rationales for validation posts only, so those are trained on.
    marked = posts["rationale"].notna()
    explained = (posts["source"] == "hatexplain") & (posts["split"] == "validation")
    posts.loc[explained & (np.arange(len(posts)) % 8 > 0), "split"] = "train"
    posts.loc[marked & explained, "share"] = 2.0

    # HateXplain's "offensive" holds much that the other two sets call hate: its label is no guide.
    posts["trust"] = np.where(posts["grade"] == OFFENSIVE, 0.0, 1.0)
    posts = posts[(posts["trust"] > 0) | (marked & (posts["split"] == "train"))]

    held_out = posts["text"].map(text_key).isin(set(read("hatecheck")["text"].map(text_key)))
    return assign_splits(posts[~held_out])
