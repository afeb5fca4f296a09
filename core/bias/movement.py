"""Where words lie between two groups, before and after debiasing."""

import pandas as pd

from ..embeddings.embedding import Embedding
from .subspace import bias_subspace
from .wordlists import WordList


def word_movement(
    before: Embedding, after: Embedding, words: WordList, exact: bool = False
) -> pd.DataFrame:
    """Each identity and role word's cosine to the first bias direction, and the group it is for.

    Each embedding is measured on its own direction, since a linear map moves that too. Hard
    debiasing keeps the subspace, so neutral words come out at 0. The last head word is positive.
    """
    group = {role: head for head, roles in words.roles.items() for role in roles}
    listed = list(dict.fromkeys([*words.identity_words, *words.role_words]))
    places = {}
    for name, embedding in {"before": before, "after": after}.items():
        found, rows = embedding.lookup(listed, exact)
        place = pd.Series(rows @ bias_subspace(embedding, words, 1, exact)[0], found)
        heads = place.reindex(list(words.roles))
        places[name] = place if heads.iloc[-1] >= heads.iloc[:-1].mean() else -place
    table = pd.DataFrame(places).rename_axis("word").reset_index()
    return table.assign(role_of=table["word"].map(group).fillna(""))
