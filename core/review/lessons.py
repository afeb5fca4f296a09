"""A queue's decisions as labels: to judge the model by, and to learn from."""

import numpy as np
import pandas as pd

from ..detectors.card import Card
from ..evaluation.thresholds import Sample, sample_for
from .agreement import final_decisions
from .queue import Queue


def labelled_posts(queue: Queue) -> pd.DataFrame:
    """`text` and `label` of each post with a clear decision, by its number."""
    final = final_decisions(queue.decisions())
    labels = final[final != "unsure"].sort_index()
    posts = queue.posts(labels.index)
    return pd.DataFrame({"text": [posts[number].text for number in labels.index], "label": labels})


def flaggable(card: Card) -> list[str]:
    """The decisions on which this model should flag."""
    return ["hate"] if card.positive == "hate" else ["hate", "offensive"]


def decided_sample(labelled: pd.DataFrame, p_hate: np.ndarray, card: Card) -> Sample:
    """The decided posts, each standing for the undecided ones that score about the same."""
    posts = labelled.assign(
        label=labelled["label"].isin(flaggable(card)), p_hate=p_hate[labelled.index]
    )
    return sample_for(posts, np.delete(p_hate, labelled.index), card.trained_on)
