"""Words sorted by what they mean, in the same way for every model.

Anchors cannot do this: training moves them away from the words that they started as.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..embeddings.embedding import Embedding
from ..text.identities import Mention
from ..workspace.files import ASSETS
from ..workspace.text_files import read_toml

OTHER, SLURS, IDENTITY = "other", "slurs", "identity"
NEAR = 0.55  # the least cosine at which a word takes a listed word's topic


@cache
def _listed() -> dict[str, str]:
    lists = read_toml(ASSETS / "topics.toml")
    topics = {word: topic for topic, words in lists.items() for word in words.split()}
    return {word + "s": topic for word, topic in topics.items() if len(word) > 2} | topics


def topics_of(words: Sequence[str], embedding: Embedding) -> list[str]:
    """A word's own topic, else that of the nearest listed word, else OTHER."""
    listed = _listed()
    seeds, seed_rows = _whole_words(list(listed), embedding)
    found, rows = _whole_words(words, embedding)
    cosines = rows @ seed_rows.T
    nearest = {
        word: listed[seeds[row.argmax()]]
        for word, row in zip(found, cosines, strict=True)
        if row.max() >= NEAR
    }
    return [listed.get(word) or nearest.get(word, OTHER) for word in words]


def group_topic(mention: Mention) -> str:
    """Slurs stand apart, because a model is right to flag their mere mention."""
    return SLURS if mention.slur else mention.group.trait


def _whole_words(words: Sequence[str], embedding: Embedding) -> tuple[list[str], np.ndarray]:
    """A vector that is put together from pieces tells more of spelling than of meaning."""
    return embedding.lookup([word for word in words if embedding.store.row(word) is not None])
