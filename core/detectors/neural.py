"""Any network as a detector: posts into windows, through a runtime, and back into words."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from ..progress import Progress, silent
from ..text.words import Words, chunks, split_words
from .card import Card
from .protocol import Detector, Explanation, Scores, pushes
from .readers import Reader
from .shapley import fixed_orders, shapley_values
from .windows import BUDGET, Batch, Windows, combine_windows, window_weights

# About how many words a window's fragments hold, where a model's contributions are sampled
SAMPLED_WORDS = {"gru": 4096, "classifier": 1024}


class Output(NamedTuple):
    batch: Batch
    logits: np.ndarray  # (windows, classes), hate's first
    attributions: np.ndarray | None  # (windows, length, 1 + anchors): contribution, then cosines


class Runtime(Protocol):
    """What runs a network: a compiled graph, or torch."""

    reader: Reader
    classes: tuple[str, ...]
    constant: float | None  # the logit of no words; None where the network cannot `attribute`

    def score(self, windows: Windows) -> Iterable[Output]: ...

    def attribute(self, windows: Windows) -> Iterable[Output]: ...

    def integrate_gradients(self, windows: Windows, steps: int) -> Iterable[Output]: ...


class NeuralDetector(Detector):
    """Nothing that it holds depends on a post, so threads can share it."""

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
        runtime, anchors, threshold = self.runtime, self.card.recipe.anchors, self.card.threshold
        windows, bounds = runtime.reader.read(posts), np.cumsum([0, *(len(p.spans) for p in posts)])
        if steps:
            outputs = runtime.integrate_gradients(windows, steps)
        elif runtime.constant is None:
            outputs = self._sample(windows)
        else:
            outputs = runtime.attribute(windows)
        logits, contributions, cosines = _by_word(outputs, windows, bounds[-1], runtime)
        scores = pushes(contributions)
        if anchors and not steps:
            scores[:, 0] = cosines[:, : len(anchors.hate)].mean(axis=1)
            scores[:, 1] = cosines[:, len(anchors.hate) :].mean(axis=1)
        for post, row, (a, b) in zip(posts, logits.tolist(), pairwise(bounds), strict=True):
            logit, offensive = row[0], row[1] if "offensive" in runtime.classes else None
            # Gradients are only a comparison, and have no constant of their own.
            constant = logit - contributions[a:b].sum() if steps else self._constant
            near = cosines[a:b] if anchors and not steps else None
            yield Explanation(
                post.text, logit, constant, post.spans, scores[a:b], near, offensive, threshold
            )

    @cached_property
    def _constant(self) -> float:
        """The logit of a post with no words."""
        if self.runtime.constant is not None:
            return self.runtime.constant
        return hate_logits(self.runtime, self.runtime.reader.read([split_words("")])).item()

    def _sample(self, windows: Windows) -> Iterator[Output]:
        logits = window_logits(self.runtime, windows)
        orders = partial(fixed_orders, budget=SAMPLED_WORDS[self.card.recipe.kind])
        score = partial(hate_logits, self.runtime)
        values = shapley_values(score, windows, logits[:, 0], self._constant, orders)
        for batch in windows.batches(BUDGET):
            yield Output(batch, logits[batch.rows], windows.laid_out(values, batch)[..., None])


def post_logits(runtime: Runtime, windows: Windows) -> np.ndarray:
    """(posts, classes)"""
    return _by_post(window_logits(runtime, windows), windows)


def hate_logits(runtime: Runtime, windows: Windows) -> np.ndarray:
    """(windows,)"""
    return window_logits(runtime, windows)[:, 0]


def window_logits(runtime: Runtime, windows: Windows) -> np.ndarray:
    """(windows, classes)"""
    logits = np.empty((len(windows.post), len(runtime.classes)))
    for output in runtime.score(windows):
        logits[output.batch.rows] = output.logits
    return logits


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
