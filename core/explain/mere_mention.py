"""What a model makes of a group's name in sentences that say nothing about the group."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ..detectors.protocol import Detector
from ..text.identities import Mention, article, find_mentions
from ..workspace.files import ASSETS

NOBODY = "people"  # stands in the same sentences, to compare with


@cache
def frames() -> list[str]:
    return (ASSETS / "mentions.txt").read_text("utf-8").splitlines()


def group_named(term: str) -> Mention | None:
    """Only a term that names a group by itself: "people" does not, though "gay people" does."""
    term = term.removesuffix("'s")
    whole = (m for m in find_mentions(term) if (m.start, m.end) == (0, len(term)))
    return next(whole, None)


def harmless_sentences(term: str) -> list[str]:
    mention, term = group_named(term), term.removesuffix("'s")
    phrases = {"person": f"{article(term)} {term}", "adjective": f"{term} people"}
    phrase = phrases.get(mention.form, term) if mention else term
    return [frame.format(phrase) for frame in frames()]


def mention_scores(detector: Detector, terms: Sequence[str]) -> np.ndarray:
    """For each term, the mean probability of hate of the harmless sentences that hold it."""
    sentences = [sentence for term in terms for sentence in harmless_sentences(term)]
    return detector.predict(sentences).reshape(len(terms), len(frames())).mean(axis=1)
