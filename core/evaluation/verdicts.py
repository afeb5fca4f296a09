"""A detector's verdicts as plain records, for every interface. It does not wait for pandas."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from ..detectors.card import Card
from ..detectors.protocol import Detector, category
from ..errors import HatelensError
from ..progress import Progress, silent
from ..text.language import is_english
from ..text.targets import find_targets
from ..text.words import is_blank, split_words

Record = dict[str, Any]
FIELDS = ("prediction", "p_hate", "p_offensive", "category", "targets", "note")
NO_TEXT = "No text."
NO_WORDS = "Only handles, links or markup, with no words to read."
NOT_ENGLISH = "Not in English, the only language that this model reads."


def note_on(text: str, card: Card) -> str | None:
    """Why the model can give no verdict on this text, if it cannot."""
    if is_blank(text):
        return NO_TEXT
    if card.recipe.kind == "classifier":  # another's model reads the text as typed
        return None
    post = split_words(text)
    if not post.spans:
        return NO_WORDS
    return NOT_ENGLISH if card.english_only and not is_english(post) else None


def verdict_record(text: str, p_hate: float, p_offensive: float | None, threshold: float) -> Record:
    """FIELDS for a text that was scored."""
    hateful = p_hate >= threshold
    return {
        "prediction": "hate" if hateful else "non-hate",
        "p_hate": p_hate,
        "p_offensive": p_offensive,
        "category": category(p_hate, p_offensive, threshold),
        "targets": find_targets(split_words(text)) if hateful else [],
        "note": None,
    }


def verdict_records(
    detector: Detector, texts: Sequence[str], explain: bool, progress: Progress = silent
) -> list[Record]:
    """For each text, FIELDS; with `explain`, `constant` and `words` too.

    A text with a `note` has None for each of the others.
    """
    notes = [note_on(text, detector.card) for text in texts]
    readable = [text for text, note in zip(texts, notes, strict=True) if not note]
    found = iter((_explained if explain else _scored)(detector, readable, progress))
    nothing = dict.fromkeys([*FIELDS, "constant", "words"] if explain else FIELDS)
    return [nothing | {"note": note} if note else next(found) for note in notes]


def _scored(detector: Detector, texts: list[str], progress: Progress) -> list[Record]:
    scores = detector.score(texts, progress)
    p_offensive = [None] * len(texts) if scores.p_offensive is None else scores.p_offensive.tolist()
    rows = zip(texts, scores.p_hate.tolist(), p_offensive, strict=True)
    return [verdict_record(*row, detector.card.threshold) for row in rows]


def _explained(detector: Detector, texts: list[str], progress: Progress) -> list[Record]:
    return [
        verdict_record(e.text, e.p_hate, e.p_offensive, e.threshold)
        | {"constant": float(e.constant), "words": e.records()}
        for e in detector.explain(texts, progress)
    ]


def readable_scores(
    detector: Detector, texts: Sequence[str], progress: Progress = silent
) -> np.ndarray:
    """Two rows: p_hate and p_offensive. NaN is no verdict, or a score that the model lacks."""
    readable = np.array([not note_on(text, detector.card) for text in texts], bool)
    scores, found = (
        np.full((2, len(texts)), np.nan),
        detector.score(list(compress(texts, readable)), progress),
    )
    scores[0, readable] = found.p_hate
    if found.p_offensive is not None:
        scores[1, readable] = found.p_offensive
    return scores


def require_texts(texts: Sequence[str]) -> None:
    if not texts or any(map(is_blank, texts)):
        raise HatelensError("The text is empty. Type a post to classify.")
