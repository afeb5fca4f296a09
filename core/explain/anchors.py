"""Anchor words proposed from a data set, which Fahim leaves as future work."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ..datasets.dataset import Data, as_dataset
from ..detectors.anchors import Anchors
from ..errors import HatelensError
from ..text.identities import find_mentions
from .lexicon import word_keys


def propose_anchors(dataset: Data, each: int = 11) -> Anchors:
    """The training words with the surest log-odds for each class (Monroe, Colaresi and Quinn 2008).

    Identity terms are passed over: as anchors, they would make naming a group count as hate.

    >>> propose_anchors(posts, each=5)
    """
    dataset = as_dataset(dataset)
    posts = dataset.split("train")
    uses = (
        posts[["label"]]
        .assign(word=[list(set(word_keys(text))) for text in posts["text"]])
        .explode("word")
    )
    counts = (
        uses.groupby(["word", "label"])
        .size()
        .unstack(fill_value=0)
        .reindex(columns=[0, 1], fill_value=0)
        + 0.5
    )
    odds = np.log(counts / (counts.sum() - counts))
    sureness = pd.Series((odds[1] - odds[0]) / np.sqrt((1 / counts).sum(axis=1))).sort_values()
    dull = ENGLISH_STOP_WORDS | {"user", "link", "number"}
    usable = sureness[[3 <= len(w) <= 30 and w.isalpha() and w not in dull for w in sureness.index]]
    sides = [usable.index[usable > 0][::-1], usable.index[usable < 0]]
    hate, non_hate = (
        [w for w in side[: 20 * each] if not find_mentions(w)][:each] for side in sides
    )
    if min(len(hate), len(non_hate)) < 2:
        raise HatelensError(f"{dataset.name} has too few telling words to propose anchors from.")
    return Anchors(hate=hate, non_hate=non_hate)
