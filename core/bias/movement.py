"""Where words lie between the groups, before, during and after debiasing."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..embeddings.embedding import Embedding
from .geometric import hard
from .subspace import bias_subspace
from .task import Task
from .wordlists import WordList

STEPS = ["Words", "Subspace", "Neutralise", "Equalise"]


def bias_direction(embedding: Embedding, words: WordList, exact: bool = False) -> np.ndarray:
    """The subspace's first direction, pointing to the last group."""
    direction = bias_subspace(embedding, words, 1, exact)[0]
    heads = embedding.lookup(list(words.roles), exact)[1] @ direction
    return direction if len(heads) < 2 or heads[-1] >= heads[:-1].mean() else -direction


def word_movement(
    before: Embedding, after: Embedding, words: WordList, exact: bool = False, others: Sequence[str] = ()
) -> pd.DataFrame:
    """Each identity and role word's cosine to the bias direction, and the group it is a role of.

    Each embedding is measured on its own direction, since a linear map moves that too. Hard
    debiasing keeps the subspace, so neutral words come out at 0.
    """
    listed = list(dict.fromkeys([*words.identity_words, *words.role_words, *others]))
    places = {}
    for name, embedding in {"before": before, "after": after}.items():
        found, rows = embedding.lookup(listed, exact)
        places[name] = rows @ bias_direction(embedding, words, exact)
    return pd.DataFrame({"word": found, **places, "role_of": _role_of(found, words)})


def walk(embedding: Embedding, words: WordList) -> pd.DataFrame:
    """Hard debiasing along one direction, in STEPS: `x` and `y` for some words at each.

    The first view is the words' two principal components. The rest have the bias direction as x.
    """
    shown = [*(w for members in words.contrasts[:5] for w in members), *(w for roles in words.roles.values() for w in roles[:6])]
    whole = hard(Task(embedding, words, k=1))[0]
    stages = [(), (), (replace(whole, fixed={}),), (whole,)]
    found, start = embedding.lookup(list(dict.fromkeys(shown)))
    direction, centred = bias_direction(embedding, words), start - start.mean(axis=0)
    rest = centred - np.outer(centred @ direction, direction)
    own, side = (np.linalg.svd(rows, full_matrices=False)[2] for rows in (centred, rest))
    tables = []
    for step, transforms in zip(STEPS, stages, strict=True):
        rows = replace(embedding, transforms=transforms).lookup(found)[1]
        x, y = own[:2] @ centred.T if step == STEPS[0] else (rows @ direction, (rows - start.mean(axis=0)) @ side[0])
        tables.append(pd.DataFrame({"step": step, "word": found, "x": x, "y": y, "role_of": _role_of(found, words)}))
    return pd.concat(tables, ignore_index=True)


def _role_of(found: list[str], words: WordList) -> list[str]:
    group = {role: head for head, roles in words.roles.items() for role in roles}
    return [group.get(word, "") for word in found]
