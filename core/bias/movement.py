"""Where words lie between the groups, before, during and after debiasing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..embeddings.embedding import Embedding
from .geometric import hard
from .order import in_column_order
from .subspace import bias_subspace
from .task import Task
from .wordlists import WordList

STEPS = ["Words", "Subspace", "Neutralise", "Equalise"]


def bias_direction(embedding: Embedding, words: WordList, exact: bool = False) -> np.ndarray:
    """The subspace's first direction, pointing to the group of the sets' last column."""
    words = in_column_order(words, embedding)
    direction = bias_subspace(embedding, words, 1, exact)[0]
    heads = embedding.lookup(list(words.roles), exact)[1] @ direction
    return direction if len(heads) < 2 or heads[-1] >= heads[:-1].mean() else -direction


def word_movement(
    before: Embedding,
    after: Embedding,
    words: WordList,
    exact: bool = False,
    others: Sequence[str] = (),
) -> pd.DataFrame:
    """Each identity and role word's cosine to the bias direction, and the group it is a role of.

    Both are measured on the original's direction. Where a method has shrunk that, the new
    vectors' own first direction is some other one, and says little about the groups.
    """
    listed = list(dict.fromkeys([*words.identity_words, *words.role_words, *others]))
    direction, places = bias_direction(before, words, exact), {}
    for name, embedding in {"before": before, "after": after}.items():
        found, rows = embedding.lookup(listed, exact)
        places[name] = rows @ direction
    return pd.DataFrame({"word": found, **places, "role_of": _role_of(found, words)})


def walk(embedding: Embedding, words: WordList, paper: bool = False) -> pd.DataFrame:
    """Hard debiasing along one direction: some words' `x` at each step, each on its row `y`.

    At first x is the words' principal component, and from then on the bias direction.
    """
    each = max(1, 10 // len(words.roles))
    lines = [
        *words.contrasts[:4],
        *([word] for roles in words.roles.values() for word in roles[:each]),
    ]
    row = {word: -number for number, line in enumerate(lines) for word in line}
    found, start = embedding.lookup(list(row), paper)
    whole = hard(Task(embedding, words, k=1, paper=paper))[0]
    direction = bias_direction(embedding, words, paper)
    centred = start - start.mean(axis=0)
    places = [centred @ np.linalg.svd(centred, full_matrices=False)[2][0], start @ direction]
    for step in (replace(whole, fixed={}), whole):
        places.append(replace(embedding, transforms=(step,)).lookup(found)[1] @ direction)
    table = pd.DataFrame(
        {"word": found, "y": map(row.get, found), "role_of": _role_of(found, words)}
    )
    return pd.concat(
        [table.assign(step=step, x=x) for step, x in zip(STEPS, places, strict=True)],
        ignore_index=True,
    )


def _role_of(found: list[str], words: WordList) -> list[str]:
    group = {role: head for head, roles in words.roles.items() for role in roles}
    return [group.get(word, "") for word in found]
