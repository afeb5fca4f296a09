"""The directions along which the defining sets differ."""

import numpy as np

from ..embeddings.embedding import Embedding
from ..errors import HatelensError, listed
from .coverage import coverage
from .wordlists import WordList


def bias_subspace(embedding: Embedding, words: WordList, k: int, exact: bool = False) -> np.ndarray:
    """(k, d): the top right singular vectors of the sets' raw vectors, each centred on its mean.

    Fewer than k come back where the sets span fewer: any more would be arbitrary directions.
    """
    if k < 1:
        raise HatelensError(f"k is {k}, but the bias subspace needs at least 1 direction.")
    sets = [embedding.lookup(members, exact, raw=True)[1] for members in words.defining_sets]
    centred = [rows - rows.mean(axis=0, dtype=float) for rows in sets if (rows != rows[:1]).any()]
    if not centred:
        raise too_few(embedding, words.defining_words, "defining words", exact)
    _, sizes, directions = np.linalg.svd(np.vstack(centred), full_matrices=False)
    return directions[sizes > 1e-5 * sizes[0]][:k]


def too_few(embedding: Embedding, words: list[str], what: str, exact: bool) -> HatelensError:
    lacking = listed(coverage(embedding, words, exact).missing) or "a second, different word"
    return HatelensError(
        f"{embedding.name} has too few of the {what}; it lacks: {lacking}. "
        "Choose another embedding or word list."
    )
