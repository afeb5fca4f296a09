"""A word list in an order that does not depend on how its lines were typed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..embeddings.embedding import Embedding
from .wordlists import WordList


def in_column_order(words: WordList, embedding: Embedding) -> WordList:
    """The list with its groups in the order of the defining sets' columns.

    A head word belongs to the column in which it stands. One that stands in none, as "man" beside
    he/she, belongs to the column that it lies nearest to before debiasing. If no set has a word for
    each group, there are no columns, and the order is the alphabet's.
    """
    heads = sorted(words.roles)
    sets = sorted(members for members in words.defining_sets if len(members) == len(heads))
    if columns := list(zip(*sets, strict=True)):
        original = replace(embedding, transforms=())
        nearness = _centres([[head] for head in heads], original) @ _centres(columns, original).T
        matches = [
            (list(map(str.lower, column)).count(head.lower()), nearness[row, place], head, place)
            for row, head in enumerate(heads)
            for place, column in enumerate(columns)
        ]
        placed: dict[int, str] = {}
        for *_, head, place in sorted(matches, reverse=True):
            if place not in placed and head not in placed.values():
                placed[place] = head
        heads = [placed[place] for place in range(len(heads))]
    return words.model_copy(update={"roles": {head: words.roles[head] for head in heads}})


def _centres(groups: Sequence[Sequence[str]], embedding: Embedding) -> np.ndarray:
    """(groups, d): each group's mean vector, less what all groups share."""
    found = [embedding.lookup(group)[1] for group in groups]
    means = np.array([rows.sum(axis=0) / max(1, len(rows)) for rows in found])
    return means - means.mean(axis=0)


def in_standard_order(words: WordList, embedding: Embedding) -> WordList:
    """Groups by column, and sets and words sorted with no repeats, so that random draws agree."""
    roles = in_column_order(words, embedding).roles
    return words.model_copy(
        update={
            "defining_sets": list(map(list, sorted(set(map(tuple, words.defining_sets))))),
            "roles": {head: sorted(set(listed)) for head, listed in roles.items()},
            "targets": sorted(set(words.targets)),
            "neutral": sorted(set(words.neutral)),
            "rnsa_targets": sorted(set(words.rnsa_targets)),
        }
    )
