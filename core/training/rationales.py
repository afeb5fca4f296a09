"""Which words of a hateful post should carry its score.

Left to itself, a fine-tuned encoder spreads a verdict evenly over all the tokens, and the
explanation says nothing. Few posts have a person's rationale, so the rest get a guessed one.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..text.identities import find_mentions
from ..text.words import Words, space_tokens

GUESS_WEIGHT = 0.15  # beside 1 for a person's rationale


def word_marks(posts: pd.DataFrame, words: Sequence[Words]) -> np.ndarray:
    """A target for each word. A post's targets add up to the weight that its rationale gets."""
    sizes = [len(post.spans) for post in words]
    telling = np.split(
        _telling(words, posts["label"].to_numpy().repeat(sizes)), np.cumsum(sizes)[:-1]
    )
    given = posts.get("rationale", [None] * len(posts))
    guessed = posts["label"] * posts.get("guess", 1)
    marks = []
    for post, guess, rationale, wanted in zip(words, telling, given, guessed, strict=True):
        if isinstance(rationale, np.ndarray):
            mark, weight = rationale.take(space_tokens(post.text, post.spans), mode="clip"), 1.0
        else:
            mark, weight = _with_targets(post, guess) if wanted else guess, GUESS_WEIGHT * wanted
        marks.append(weight * mark / max(mark.sum(), 1e-9))
    return np.concatenate(marks)


def _telling(words: Sequence[Words], labels: np.ndarray) -> np.ndarray:
    """How much more often each word stands in hateful posts, as squared, smoothed log-odds."""
    codes = pd.factorize(np.array([form.lower() for post in words for form in post.forms], object))[
        0
    ]
    shares = [
        np.bincount(codes, labels == side) / max(1, (labels == side).sum()) + 5 / len(codes)
        for side in (1, 0)
    ]
    return np.log(shares[0] / shares[1]).clip(0.1, 1.2)[codes] ** 2


def _with_targets(post: Words, marks: np.ndarray) -> np.ndarray:
    """The group attacked is part of the reason, though its name is as common in harmless posts."""
    starts = np.array([start for start, _ in post.spans])
    for mention in find_mentions(post.text):
        marks = np.maximum(marks, 0.6 * ((mention.start <= starts) & (starts < mention.end)))
    return marks
