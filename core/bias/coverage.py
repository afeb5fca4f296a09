"""Which of some words an embedding has no vector of its own for."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..embeddings.embedding import Embedding
from .wordlists import WordList


@dataclass(frozen=True)
class Coverage:
    missing: list[str]  # every metric and method skips them
    composed: list[str]  # each is the mean of its pieces, and a typing mistake has pieces too

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.missing:
            notes.append(f"Not in this embedding, so skipped: {', '.join(self.missing)}.")
        if self.composed:
            notes.append(
                "Not whole words in this embedding, so only estimated from their pieces (if you "
                f"typed them, check the spelling): {', '.join(self.composed)}."
            )
        return notes


def coverage(
    embedding: Embedding, words: WordList | Iterable[str], exact: bool = False
) -> Coverage:
    if isinstance(words, WordList):
        words = [*words.identity_words, *words.role_words, *words.neutral]
    missing, composed = [], []
    for word in dict.fromkeys(words):
        if (found := embedding.find(word, exact)) is None:
            missing.append(word)
        elif embedding.store.row(found[0]) is None:
            composed.append(word)
    return Coverage(missing, composed)
