"""One person's place in a queue: its scores, their decisions, and the order of the posts.

It is all in arrays, so a step takes about as long among 100,000 posts as among 100.
"""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal

import numpy as np

from ..detectors.card import THRESHOLD
from ..detectors.loading import model_checksum
from ..detectors.protocol import Detector
from ..detectors.store import shipped_models
from ..evaluation.verdicts import readable_scores
from ..progress import Progress, silent
from ..text.words import CHUNK
from .queue import CHOICES, Decision, Queue

UNDECIDED = -1


def queue_scores(queue: Queue, detector: Detector, progress: Progress = silent) -> np.ndarray:
    """Two rows, as `readable_scores` gives. A class that shares a queue scores it once."""
    name, pieces = detector.card.name, []
    workspace = queue.keeper if name in shipped_models() else queue.person
    inputs = (model_checksum(name, queue.person), queue.about["texts"])
    for start in range(0, len(queue), CHUNK):
        progress("Scoring the posts", start, len(queue))
        entry = workspace.cache.entry("queue-scores", *inputs, start)
        with workspace.lock(f"scoring-{entry.path.name[:2]}"):
            with suppress(OSError, ValueError, EOFError):
                pieces.append(np.load(entry.use()))
                continue
            pieces.append(readable_scores(detector, queue.texts(start, start + CHUNK)))
            with entry.writing() as scratch, scratch.open("wb") as file:
                np.save(file, pieces[-1])
    return np.hstack(pieces)


# Each gives a key to sort by. A post with no verdict is taken to score just the threshold.
ORDERS: dict[str, Callable[[np.ndarray, float], np.ndarray]] = {
    "Highest score": lambda p_hate, threshold: -p_hate,
    "Least sure": lambda p_hate, threshold: abs(p_hate - threshold),
    "Lowest score": lambda p_hate, threshold: p_hate,
    "At random": lambda p_hate, threshold: np.random.default_rng(0).random(len(p_hate)),
    "As in the file": lambda p_hate, threshold: np.arange(len(p_hate)),
}
FILTERS: dict[str, Callable[["Desk"], np.ndarray]] = {
    "All posts": lambda desk: np.ones(len(desk.choices), bool),
    "Still to decide": lambda desk: desk.choices == UNDECIDED,
    "Flagged as hate": lambda desk: desk.flagged,
    "Flagged as offensive": lambda desk: desk.offensive,
    "No verdict": lambda desk: np.isnan(desk.p_hate),
    "Decided": lambda desk: desk.choices != UNDECIDED,
    "Overruled": lambda desk: desk.overruled(),
    **{
        f"Decided: {choice}": lambda desk, code=code: desk.choices == code
        for code, choice in enumerate(CHOICES)
    },
}


class Desk:
    p_hate: np.ndarray  # (posts,), as are the next three
    flagged: np.ndarray
    offensive: np.ndarray
    choices: np.ndarray

    def __init__(self, queue: Queue, model: str, scores: np.ndarray, threshold: float) -> None:
        self.queue, self.model, self.threshold = queue, model, threshold
        self.p_hate, self.p_offensive = scores
        self.flagged = self.p_hate >= threshold
        self.offensive = ~self.flagged & (self.p_offensive >= THRESHOLD)
        self.choices = np.full(len(queue), UNDECIDED, np.int8)  # places in CHOICES
        self._latest = 0
        self.arrange(*(next(iter(options)) for options in (ORDERS, FILTERS)))

    def arrange(self, order: str, shown: str, words: str = "") -> None:
        """Sort and filter the list, and turn to its first post that is still to decide."""
        keys = ORDERS[order](np.nan_to_num(self.p_hate, nan=self.threshold), self.threshold)
        self._order = np.argsort(keys, kind="stable")
        self._rank = self._order.argsort()
        if words:
            self._order = self._order[np.isin(self._order, self.queue.search(words))]
        self.arrangement, self._filter = (order, shown, words), FILTERS[shown]
        self.view = secrets.token_hex(4)  # tells this arrangement from any earlier one
        self.at: int | None = None
        self.refresh()
        self.at = next(iter(self.upcoming(1)), None)

    def refresh(self) -> None:
        """Take in what was decided since, in this tab or another."""
        for number, post, choice in self.queue.news(self._latest):
            self.choices[post] = CHOICES.index(choice) if choice else UNDECIDED
            self._latest = number
        self.listed = self._order[self._filter(self)[self._order]]

    def decide(self, choices: Sequence[tuple[int, str | None]]) -> None:
        if not choices:
            return
        scores = [self.p_hate.take(post, mode="clip") for post, _ in choices]
        self.queue.decide(
            [
                Decision(post, choice, self.model, None if np.isnan(p_hate) else float(p_hate))
                for (post, choice), p_hate in zip(choices, scores, strict=True)
            ]
        )
        self.refresh()

    def choice(self, post: int) -> str | None:
        return None if self.choices[post] == UNDECIDED else CHOICES[self.choices[post]]

    def overruled(self) -> np.ndarray:
        sure = (self.choices != UNDECIDED) & (self.choices != CHOICES.index("unsure"))
        return (
            sure
            & ~np.isnan(self.p_hate)
            & (self.flagged != (self.choices == CHOICES.index("hate")))
        )

    def place(self, side: Literal["left", "right"] = "left") -> int:
        """How many listed posts come before the open one, which may itself have left the list."""
        if self.at is None:
            return 0
        return int(self._rank[self.listed].searchsorted(self._rank[self.at], side))

    def upcoming(self, count: int) -> list[int]:
        """The next posts to decide, and then any that were skipped. With none, simply the next."""
        place = self.place("right")
        others = np.roll(self.listed, -place)
        waiting = others[self.choices[others] == UNDECIDED]
        if not len(waiting):
            waiting = self.listed[place:]
        return [post for post in waiting[: count + 1].tolist() if post != self.at][:count]
