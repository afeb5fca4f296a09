"""What the neural models share: reading in windows, scoring, and explaining word by word."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn

from ..progress import Progress, silent
from ..text import CHUNK, Words, chunks
from .detector import Explanation, pushes
from .recipe import Card
from .runtime import device, release_memory
from .windows import Batch, Windows, combine

BUDGET = 2048  # tokens in a batch


class Network(nn.Module):
    """A model's logit for a window is `scale * score + constant`; calibration sets those two."""

    def __init__(self) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.tensor(1.0))
        self.constant = nn.Parameter(torch.tensor(0.0))

    def read(self, posts: Sequence[Words]) -> Windows:
        raise NotImplementedError

    def embed(self, batch: Batch) -> Tensor:
        """(windows, length, d) inputs, to which gradients can be traced."""
        return batch.tokens

    def score(self, batch: Batch, inputs: Tensor | None = None) -> tuple[Tensor, Tensor | None]:
        """(windows,) scores, and (windows, length) token scores where the model has them."""
        raise NotImplementedError

    def forward(self, batch: Batch, inputs: Tensor | None = None) -> Tensor:
        return self.scale * self.score(batch, inputs)[0] + self.constant

    def penalty(self) -> Tensor | float:
        return 0.0

    def attribute(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Logits, and (windows, length, 1 + anchors): each token's contribution, then cosines."""
        return traced(self, batch, steps=8)

    def weights(self) -> dict[str, np.ndarray]:
        """What training changed: matrices in half precision, and the two numbers in full."""
        trained = {name: p.detach().cpu() for name, p in self.named_parameters() if p.requires_grad}
        return {name: (p.half() if p.ndim else p).numpy() for name, p in trained.items()}

    def load_weights(self, weights: dict[str, np.ndarray]) -> None:
        for name, parameter in self.named_parameters():
            if parameter.requires_grad:
                parameter.data.copy_(torch.tensor(weights[name]).reshape(parameter.shape))


def traced(network: Network, batch: Batch, steps: int) -> tuple[Tensor, Tensor]:
    """Logits, and each token's share by integrated gradients from zeros (Sundararajan 2017)."""
    from captum.attr import IntegratedGradients

    def logits(inputs: Tensor, mask: Tensor, content: Tensor) -> Tensor:
        return network(replace(batch, mask=mask, content=content), inputs)

    inputs = network.embed(batch).detach()
    with torch.enable_grad():
        shares = IntegratedGradients(logits).attribute(
            inputs,
            baselines=inputs * ~batch.content[..., None],  # special tokens stay as they are
            additional_forward_args=(batch.mask, batch.content),
            n_steps=steps,
            internal_batch_size=max(len(inputs), BUDGET // inputs.shape[1]),
        )
    return network(batch), shares.detach().sum(-1, keepdim=True).float()


@torch.no_grad()
def post_logits(network: Network, windows: Windows) -> np.ndarray:
    logits = torch.empty(len(windows.post))
    for batch in windows.batches(BUDGET):
        logits[batch.rows] = network(batch).cpu()
    return combine(logits, windows.post)[0].double().numpy()


def _chunks(texts: Sequence[str], progress: Progress) -> Iterator[list[Words]]:
    for posts in chunks(texts, progress):
        yield posts
        if len(posts) > CHUNK // 2:
            release_memory()


class NeuralDetector:
    """Any Network as a Detector. It changes nothing as it runs, so threads can share it."""

    def __init__(self, card: Card, network: Network) -> None:
        self.card = card
        self.network = network.eval().requires_grad_(False).to(device())

    def predict(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        parts = [post_logits(self.network, self.network.read(c)) for c in _chunks(texts, progress)]
        return expit(np.concatenate([np.empty(0), *parts]))

    def explain(
        self, texts: Sequence[str], progress: Progress = silent, gradient_steps: int = 0
    ) -> list[Explanation]:
        """With `gradient_steps`, by integrated gradients in place of the model's own account."""
        return [
            e for posts in _chunks(texts, progress) for e in self._explain(posts, gradient_steps)
        ]

    def _explain(self, posts: list[Words], steps: int) -> list[Explanation]:
        bounds = np.cumsum([0, *(len(post.spans) for post in posts)])
        logits, shares, cosines = _by_word(
            self.network, self.network.read(posts), bounds[-1], steps
        )
        scores, anchors = pushes(shares), self.card.recipe.anchors
        if anchors and cosines.shape[1]:
            scores[:, :2] = np.transpose(
                [side.mean(1) for side in np.hsplit(cosines, [len(anchors.hate)])]
            )
            constant = self.network.constant.item()
            return [
                Explanation(post.text, logit, constant, post.spans, scores[a:b], cosines[a:b])
                for post, logit, (a, b) in zip(posts, logits, pairwise(bounds), strict=True)
            ]
        # For gradients, the constant is what they leave unexplained.
        return [
            Explanation(post.text, logit, logit - shares[a:b].sum(), post.spans, scores[a:b])
            for post, logit, (a, b) in zip(posts, logits, pairwise(bounds), strict=True)
        ]


@torch.no_grad()
def _by_word(
    network: Network, windows: Windows, words: int, steps: int
) -> tuple[list[float], np.ndarray, np.ndarray]:
    """Posts' logits; each word's contribution, summed over its pieces; and its mean cosines."""
    logits, kept = torch.empty(len(windows.post)), []
    for batch in windows.batches(BUDGET):
        logit, values = traced(network, batch, steps) if steps else network.attribute(batch)
        logits[batch.rows] = logit.cpu()
        real = batch.word >= 0
        kept.append((batch.rows.repeat(real.sum(1)), batch.word[real], values.cpu().numpy()[real]))
    window, word, rows = (np.concatenate(column) for column in zip(*kept, strict=True))
    totals, weights = combine(logits, windows.post)
    rows[:, 0] *= weights.numpy()[window]
    sums = np.stack([np.bincount(word, column, words) for column in rows.T], axis=1).astype(float)
    pieces = np.bincount(word, minlength=words).clip(min=1)
    return totals.tolist(), sums[:, 0], sums[:, 1:] / pieces[:, None]
