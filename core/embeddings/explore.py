"""A word's neighbours, and analogies, among the most frequent words."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from ..errors import HatelensError, listed
from . import FREQUENT
from .embedding import Embedding
from .store import unit

_frequent = lru_cache(4)(Embedding.frequent)


def nearest(
    embedding: Embedding,
    plus: str | Sequence[str],
    minus: Sequence[str] = (),
    count: int = 10,
    frequent: int = FREQUENT,
) -> pd.DataFrame:
    """`word` and `cosine` of those nearest to a word, or to some words' sum less others'.

    The words given are left out, as is usual: else "man is to doctor as woman is to" gives doctor.

    >>> nearest(vectors, ["king", "woman"], minus=["man"])
    """
    plus = [plus] if isinstance(plus, str) else list(plus)
    found, rows = embedding.lookup(given := [*plus, *minus])
    if lacking := [word for word in given if word not in found]:
        raise HatelensError(f"{embedding.name} lacks: {listed(lacking)}. Try another word.")
    words, vectors = _frequent(embedding, frequent)
    cosines = vectors @ unit(rows[: len(plus)].sum(axis=0) - rows[len(plus) :].sum(axis=0))
    asked = {word.lower() for word in given}
    best = [
        i for i in np.argsort(-cosines)[: count + 8 * len(given)] if words[i].lower() not in asked
    ]
    return pd.DataFrame({"word": [words[i] for i in best], "cosine": cosines[best]}).head(count)
