"""What every detector offers, and what it gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit

from ..progress import Progress, silent
from .recipe import Card

THRESHOLD = 0.5
SCORES = ["hate", "non_hate", "contribution"]


@dataclass(frozen=True)
class Explanation:
    """A verdict on one text. `constant` and the words' contributions add up to `logit`."""

    text: str
    logit: float
    constant: float
    spans: list[tuple[int, int]]
    scores: np.ndarray  # a row a word, a column for each of SCORES
    cosines: np.ndarray | None = None  # a row a word, a column an anchor; Space Models only

    @property
    def p_hate(self) -> float:
        return float(expit(self.logit))

    @property
    def prediction(self) -> str:
        return str(verdicts(self.p_hate))

    @cached_property
    def words(self) -> pd.DataFrame:
        return pd.DataFrame(self.records(), columns=["word", "start", "end", *SCORES])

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
            }
            for (start, end), (hate, non_hate, contribution) in zip(
                self.spans, self.scores.tolist(), strict=True
            )
        ]


class Detector(Protocol):
    card: Card

    def predict(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        """Each text's probability of hate."""
        ...

    def explain(self, texts: Sequence[str], progress: Progress = silent) -> list[Explanation]: ...


def verdicts(p_hate: ArrayLike, threshold: float = THRESHOLD) -> np.ndarray:
    return np.where(np.asarray(p_hate) >= threshold, "hate", "non-hate")


def pushes(contribution: np.ndarray) -> np.ndarray:
    """SCORES for a model without anchors: `hate` and `non_hate` are a word's push each way."""
    return np.stack([contribution.clip(min=0), (-contribution).clip(min=0), contribution], axis=-1)
