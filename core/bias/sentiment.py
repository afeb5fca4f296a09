"""Positive and negative words, for RNSA and RNSB."""

import zipfile
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..embeddings.embedding import Embedding
from ..embeddings.store import unit

Lexicon = tuple[list[str], list[str]]


@cache
def vader() -> Lexicon:
    """The words of VADER's lexicon (Hutto and Gilbert 2014), by the sign of their valence."""
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    valence = {word: float(mean) for word, mean, *_ in (line.split("\t") for line in lines)}
    words = [word for word in valence if word.isalpha() and len(word) > 1]
    return [w for w in words if valence[w] > 0], [w for w in words if valence[w] < 0]


def sentiment_vectors(embedding: Embedding, paper_lists: Path | None) -> list[np.ndarray] | None:
    """The positive and the negative words' unit vectors. They are English: it may lack them.

    They are VADER's words or, given the folder of the paper's lists, those in their exact spelling.
    """
    sides = _stored(replace(embedding, transforms=()), paper_lists)
    rows = [embedding.transformed(*side) for side in sides]
    return rows if all(map(len, rows)) else None


@lru_cache(4)
def _stored(embedding: Embedding, paper_lists: Path | None) -> list[tuple[pa.Array, np.ndarray]]:
    lists = hu_and_liu(paper_lists) if paper_lists else vader()
    sides = (embedding.stored(side, exact=bool(paper_lists)) for side in lists)
    return [(spellings, unit(rows)) for _, spellings, rows in sides]


def hu_and_liu(folder: Path) -> Lexicon:
    """The paper's lists (Hu and Liu 2004): the authors' files, or NLTK's archive of them."""

    def read(name: str) -> list[str]:
        if (folder / name).exists():
            text = (folder / name).read_text("latin-1")
        else:
            text = zipfile.Path(
                folder / "opinion_lexicon.zip", f"opinion_lexicon/{name}"
            ).read_text("utf-8")
        return [line.strip() for line in text.splitlines() if line.strip() and line[0] != ";"]

    return read("positive-words.txt"), read("negative-words.txt")
