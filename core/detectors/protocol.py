"""What every detector offers, and what it gives back."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..display import Displayed
from ..errors import HatelensError
from ..progress import Progress, silent
from ..text.identities import Mention, mentioned
from ..text.targets import find_names
from ..text.words import split_words
from .card import THRESHOLD, Card

if TYPE_CHECKING:
    import pandas as pd

WORD_SCORES = ["hate", "non_hate", "contribution"]


@dataclass(frozen=True)
class Scores:
    """What a detector says of some texts: for each class that it knows, a logit a text."""

    logits: dict[str, np.ndarray]

    @property
    def p_hate(self) -> np.ndarray:
        return sigmoid(self.logits["hate"])

    @property
    def p_offensive(self) -> np.ndarray | None:
        """Of abuse of any kind, and so never below p_hate. None without an offensive space."""
        if "offensive" not in self.logits:
            return None
        return sigmoid(np.maximum(self.logits["hate"], self.logits["offensive"]))


@dataclass(frozen=True, repr=False)
class Explanation(Displayed):
    """A verdict on one text. `constant` and the words' contributions add up to `logit`."""

    text: str
    logit: float
    constant: float
    spans: list[tuple[int, int]]
    scores: np.ndarray  # a row a word, a column for each of WORD_SCORES
    cosines: np.ndarray | None = None  # a row a word, a column an anchor; Space Models only
    offensive_logit: float | None = None  # for a model with an offensive space
    threshold: float = THRESHOLD

    def __repr__(self) -> str:
        return f"<Explanation of {self.text[:60]!r}: {self.prediction}, p_hate {self.p_hate:.3f}>"

    @property
    def p_hate(self) -> float:
        return float(sigmoid(self.logit))

    @property
    def p_offensive(self) -> float | None:
        if self.offensive_logit is None:
            return None
        return float(sigmoid(max(self.logit, self.offensive_logit)))

    @property
    def is_flagged(self) -> bool:
        return self.p_hate >= self.threshold

    @property
    def prediction(self) -> str:
        return "hate" if self.is_flagged else "non-hate"

    @property
    def category(self) -> str:
        return category(self.p_hate, self.p_offensive, self.threshold)

    @cached_property
    def mentions(self) -> list[Mention]:
        return find_names(split_words(self.text))

    @cached_property
    def names_group(self) -> list[bool]:
        """For each word, whether it is part of a group's name."""
        return mentioned(self.spans, self.mentions)

    @cached_property
    def is_plain_name(self) -> list[bool]:
        """As `names_group`, but false for a slur, which is an offence as well as a name."""
        return mentioned(self.spans, [mention for mention in self.mentions if not mention.slur])

    @cached_property
    def words(self) -> "pd.DataFrame":
        import pandas as pd

        columns = ["word", "start", "end", *WORD_SCORES, "names_group"]
        return pd.DataFrame(self.records(), columns=columns)

    def records(self) -> list[dict[str, str | float]]:
        """The rows of `words`, without the cost of a table for each of many texts."""
        return [
            {
                "word": self.text[start:end],
                "start": start,
                "end": end,
                "hate": hate,
                "non_hate": non_hate,
                "contribution": contribution,
                "names_group": names_group,
            }
            for (start, end), (hate, non_hate, contribution), names_group in zip(
                self.spans, self.scores.tolist(), self.names_group, strict=True
            )
        ]


class Detector(Protocol):
    card: Card

    def __repr__(self) -> str:
        card = self.card
        learned = f", trained on {card.dataset}" if card.dataset else ""
        flags = f"flags '{card.positive}' from {card.threshold:g} up"
        return f"<Detector {card.name}, on {card.basis}{learned}; it {flags}>"

    def score(self, texts: Sequence[str], progress: Progress = silent) -> Scores: ...

    def explain(self, texts: Sequence[str], progress: Progress = silent) -> list[Explanation]: ...

    def predict(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        """Each text's probability of hate."""
        return self.score(texts, progress).p_hate


def sigmoid(logits: ArrayLike) -> np.ndarray:
    """SciPy has it too, but takes longer to import than a post takes to classify."""
    return np.exp(-np.logaddexp(0, -np.asarray(logits, float)))


def with_threshold(detector: Detector, threshold: float | None) -> Detector:
    """The same model, flagging from another p_hate up. None leaves it its own."""
    if threshold is None:
        return detector
    changed = copy(detector)
    changed.card = detector.card.model_copy(update={"threshold": checked_threshold(threshold)})
    return changed


def checked_threshold(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise HatelensError(f"The threshold is {threshold}. Give one from 0 to 1.")
    return threshold


def category(p_hate: float, p_offensive: float | None, threshold: float) -> str:
    """`hate`, `offensive` or `neither`. The threshold is for hate alone."""
    if p_hate >= threshold:
        return "hate"
    return "offensive" if p_offensive is not None and p_offensive >= THRESHOLD else "neither"


def pushes(contribution: np.ndarray) -> np.ndarray:
    """WORD_SCORES for a model without anchors: `hate` and `non_hate` are a word's push each way."""
    return np.stack([contribution.clip(min=0), (-contribution).clip(min=0), contribution], axis=-1)
