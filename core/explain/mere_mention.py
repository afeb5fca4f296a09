"""What a model makes of a group's name in sentences that say nothing about the group."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..detectors.protocol import Detector
from ..text.identities import Mention, article
from ..text.targets import find_names
from ..text.words import split_words
from ..workspace.files import ASSETS

NOBODY = "people"  # stands in the same sentences, to compare with


@cache
def frames() -> list[str]:
    return (ASSETS / "mentions.txt").read_text("utf-8").splitlines()


def group_named(term: str) -> Mention | None:
    """The mention that a term can make: "black" can, as in "black people", but "people" cannot."""
    term = term.removesuffix("'s")
    found = (m for text in (term, f"{term} people") for m in find_names(split_words(text)))
    return next((m for m in found if m.start == 0 and m.end >= len(term)), None)


def harmless_sentences(term: str) -> list[str]:
    mention, phrase = group_named(term), term.removesuffix("'s")
    if mention and (mention.form == "adjective" or mention.end > len(phrase)):
        phrase = f"{phrase} people"
    elif mention and mention.form == "person":
        phrase = f"{article(phrase)} {phrase}"
    return [frame.format(phrase) for frame in frames()]


def mention_scores(detector: Detector, terms: Sequence[str]) -> np.ndarray:
    """For each term, the mean probability of hate of the harmless sentences that hold it."""
    sentences = [sentence for term in terms for sentence in harmless_sentences(term)]
    return detector.predict(sentences).reshape(len(terms), len(frames())).mean(axis=1)
