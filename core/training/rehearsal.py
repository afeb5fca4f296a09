"""Going over what a model knew, so that a few new posts do not make it forget.

It needs no data set: the model scores contrast examples before it changes, and learns those scores
again beside the new labels (Li and Hoiem 2016).
"""

from collections import Counter
from random import Random

import pandas as pd
import regex

from ..datasets.contrasts import draw_contrasts
from ..detectors.protocol import Detector
from ..tables.labels import NEITHER
from .distillation import score_table, scored_posts
from .variations import variation

REHEARSED = 2500  # posts
FEWEST_NEW = 450  # fewer new posts are repeated in each epoch, or the rehearsal would drown them
RARE = 0.005  # the share of the examples that a word is in, under which it marks a topic
_WORD = regex.compile(r"\p{L}{3,}")


def with_rehearsal(posts: pd.DataFrame, model: Detector, seed: int) -> pd.DataFrame:
    random = Random(seed)
    examples = draw_contrasts(each=1, seed=seed, weighted=True)["text"].tolist()
    flagged = model.predict(posts["text"].tolist()) >= model.card.threshold
    disputed = _topic_words(posts["text"][flagged != posts["label"]].tolist(), examples)
    texts = [text for text in examples if disputed.isdisjoint(_words(text))]
    texts = random.sample(texts, min(len(texts), REHEARSED))
    texts = [variation(text, random) if random.random() < 0.3 else text for text in texts]
    known = scored_posts(texts, score_table(model.score(texts)))
    # A table that never says "offensive" does not settle whether its other posts are abusive.
    settled = (posts["grade"] != NEITHER) | (posts["grade"].nunique() == 3)
    new = posts.assign(trust=1.0, offensive_trust=settled.astype(float), guess=True)
    repeats = min(10, max(1, round(FEWEST_NEW / len(new))))
    return pd.concat([*[new] * repeats, known], ignore_index=True)


def _topic_words(corrected: list[str], examples: list[str]) -> set[str]:
    """Words that recur where the model was wrong, and on which it should not rehearse."""
    wrong, usual = (
        Counter(w for text in texts for w in _words(text)) for texts in (corrected, examples)
    )
    fewest = max(2, 0.02 * len(corrected))
    return {
        word
        for word, count in wrong.items()
        if count >= fewest and usual[word] < RARE * len(examples)
    }


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))
