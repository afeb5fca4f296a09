"""Any network as a detector: posts into windows, through a runtime, and back into words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from ..progress import Progress, silent
from ..text.words import Words, chunks
from .card import Card
from .protocol import Detector, Explanation, Scores, pushes
from .readers import Reader
from .windows import Batch, Windows, combine_windows, window_weights


class Output(NamedTuple):
    batch: Batch
    logits: np.ndarray  # (windows, classes), hate's first
    attributions: np.ndarray | None  # (windows, length, 1 + anchors): contribution, then cosines


class Runtime(Protocol):
    """What runs a network: a compiled graph, or torch."""

    reader: Reader
    classes: tuple[str, ...]
    constant: float | None  # what the contributions leave of the logit, if that is one number

    def score(self, windows: Windows) -> Iterable[Output]: ...

    def attribute(self, windows: Windows) -> Iterable[Output]: ...

    def integrate_gradients(self, windows: Windows, steps: int) -> Iterable[Output]: ...


class NeuralDetector(Detector):
    """It changes nothing as it runs, so threads can share it."""

    def __init__(self, card: Card, runtime: Runtime) -> None:
        self.card, self.runtime = card, runtime

    def score(self, texts: Sequence[str], progress: Progress = silent) -> Scores:
        classes, read = self.runtime.classes, self.runtime.reader.read
        parts = [post_logits(self.runtime, read(posts)) for posts in chunks(texts, progress)]
        logits = np.vstack([np.empty((0, len(classes))), *parts])
        return Scores(dict(zip(classes, logits.T, strict=True)))

    def explain(
        self, texts: Sequence[str], progress: Progress = silent, gradient_steps: int = 0
    ) -> list[Explanation]:
        """With `gradient_steps`, by integrated gradients in place of the model's own account."""
        return [
            e for posts in chunks(texts, progress) for e in self._explain(posts, gradient_steps)
        ]

    def _explain(self, posts: list[Words], steps: int) -> Iterator[Explanation]:
        runtime, anchors = self.runtime, self.card.recipe.anchors
        windows, bounds = runtime.reader.read(posts), np.cumsum([0, *(len(p.spans) for p in posts)])
        outputs = (
            runtime.integrate_gradients(windows, steps) if steps else runtime.attribute(windows)
        )
        logits, contributions, cosines = _by_word(outputs, windows, bounds[-1], runtime)
        scores, exact = pushes(contributions), runtime.constant is not None and not steps
        if exact and anchors:
            scores[:, 0] = cosines[:, : len(anchors.hate)].mean(axis=1)
            scores[:, 1] = cosines[:, len(anchors.hate) :].mean(axis=1)
        for post, row, (a, b) in zip(posts, logits.tolist(), pairwise(bounds), strict=True):
            logit, offensive = row[0], row[1] if "offensive" in runtime.classes else None
            if runtime.constant is not None and exact:
                constant, near = runtime.constant, cosines[a:b]
            else:
                constant, near = logit - contributions[a:b].sum(), None
            yield Explanation(post.text, logit, constant, post.spans, scores[a:b], near, offensive)


def post_logits(runtime: Runtime, windows: Windows) -> np.ndarray:
    """(posts, classes)"""
    logits = np.empty((len(windows.post), len(runtime.classes)))
    for output in runtime.score(windows):
        logits[output.batch.rows] = output.logits
    return _by_post(logits, windows)


def _by_post(logits: np.ndarray, windows: Windows) -> np.ndarray:
    return np.column_stack([combine_windows(column, windows.post) for column in logits.T])


def _by_word(
    outputs: Iterable[Output], windows: Windows, words: int, runtime: Runtime
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Posts' logits; each word's contribution, summed over its pieces; and its mean cosines."""
    logits, kept = np.empty((len(windows.post), len(runtime.classes))), []
    for batch, found, attributions in outputs:
        assert attributions is not None
        logits[batch.rows], real = found, batch.content
        kept.append((batch.rows.repeat(real.sum(1)), batch.word[real], attributions[real]))
    window, word, rows = (np.concatenate(column) for column in zip(*kept, strict=True))
    rows[:, 0] *= window_weights(logits[:, 0], windows.post)[0][window]
    sums = np.stack([np.bincount(word, column, words) for column in rows.T], axis=1).astype(float)
    pieces = np.bincount(word, minlength=words).clip(min=1)
    return _by_post(logits, windows), sums[:, 0], sums[:, 1:] / pieces[:, None]
