"""`builtin`: MiniLM's own token table, which needs neither torch nor a second download."""

from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from ..workspace.hub import MINILM, MINILM_REVISION, hub_file
from .store import write_store


@cache
def _pieces() -> tuple[Tokenizer, np.ndarray]:
    tokenizer = Tokenizer.from_file(str(hub_file(MINILM, "tokenizer.json", MINILM_REVISION)))
    tokenizer.no_padding()
    with safe_open(hub_file(MINILM, "model.safetensors", MINILM_REVISION), "numpy") as file:
        return tokenizer, file.get_tensor("embeddings.word_embeddings.weight")


def convert(folder: Path) -> None:
    """Store the tokens that are whole words."""
    tokenizer, table = _pieces()
    vocabulary = sorted(tokenizer.get_vocab().items(), key=lambda entry: entry[1])
    words = {word: row for word, row in vocabulary if word.isascii() and word.isalpha()}
    write_store(folder, [(list(words), table[list(words.values())])], MINILM_REVISION)


def compose(word: str) -> np.ndarray | None:
    """The mean of a word's pieces, or None if it is in a script that the tokenizer lacks."""
    tokenizer, table = _pieces()
    unknown = tokenizer.token_to_id("[UNK]")
    rows = [row for row in tokenizer.encode(word, add_special_tokens=False).ids if row != unknown]
    return table[rows].mean(axis=0) if rows else None
