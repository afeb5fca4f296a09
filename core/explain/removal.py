"""A post with words struck out, and the fewest whose removal flips the verdict."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from math import comb

import numpy as np
import regex

from ..detectors.protocol import Detector, Explanation

Span = tuple[int, int]

# The most words to remove. A harmless post that has lost more than two is simply another post.
MOST_FROM_HATE, MOST_FROM_NON_HATE = 5, 2
WORDS_A_STEP = 400  # how many words the model may read for each size of removal
_WORDLIKE = regex.compile(r"[\w\p{Extended_Pictographic}\p{Regional_Indicator}]")


@dataclass(frozen=True)
class Change:
    """What the search found. With no `spans`, it found nothing that flips the verdict."""

    spans: list[Span]
    p_hate: float | None  # without those words
    tried: int  # removals scored
    most: int  # words in the largest of them
    certain: bool  # every smaller removal was tried; with no `spans`, every one up to `most`


NO_SEARCH = Change([], None, 0, 0, certain=False)


def strike(text: str, spans: Iterable[Span]) -> str:
    """The text with spaces in place of these words, so that the others keep their offsets."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def is_word(text: str) -> bool:
    """True for a word, a number or an emoji, and false for punctuation."""
    return _WORDLIKE.search(text) is not None


def smallest_change(detector: Detector, explanation: Explanation) -> Change:
    """A beam search: it removes one word, then adds another to the removals that did most.

    Words are tried in the order of their push toward the verdict. Among removals of one size it
    prefers one that leaves groups' names in, since without its target almost any post is harmless.

    >>> smallest_change(detector, detector.explain(["Refugees are vermin"])[0]).spans
    """
    text, spans = explanation.text, explanation.spans
    hateful, threshold = explanation.is_flagged, explanation.threshold
    side = 1 if hateful else -1
    order = np.argsort(-side * explanation.scores[:, 2], kind="stable").tolist()
    words = [place for place in order if is_word(text[slice(*spans[place])])]
    width = WORDS_A_STEP // max(1, len(spans))
    most = min(MOST_FROM_HATE if hateful else MOST_FROM_NON_HATE, len(words) - 1)
    if not width or most < 1:
        return NO_SEARCH

    beam: list[frozenset[int]] = [frozenset()]
    tried, certain = 0, True
    for size in range(1, most + 1):
        grown = (removal | {word} for removal in beam for word in words if word not in removal)
        removals = list(islice(dict.fromkeys(grown), width))
        scores = detector.predict([strike(text, [spans[i] for i in r]) for r in removals])
        p_hate = dict(zip(removals, scores.tolist(), strict=True))
        beam = sorted(removals, key=lambda removal: side * p_hate[removal])
        tried += len(removals)
        if flips := [removal for removal in beam if (p_hate[removal] >= threshold) != hateful]:
            best = min(
                flips, key=lambda removal: any(explanation.is_plain_name[i] for i in removal)
            )
            found = [spans[place] for place in sorted(best)]
            # Scored alone, as it will be when struck out: a batch can move a score a little.
            alone = float(detector.predict([strike(text, found)])[0])
            if (alone >= threshold) != hateful:
                return Change(found, alone, tried, size, certain)
            certain = False
        certain = certain and len(removals) == comb(len(words), size)
    return Change([], None, tried, most, certain)
