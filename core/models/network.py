"""What the neural models share: reading in windows, scoring, and explaining word by word."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn

from ..progress import Progress, silent
from ..text import Words, chunks
from .detector import Explanation, pushes
from .recipe import Card
from .runtime import device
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

    def attribute(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor | None]:
        """Logits; each token's contribution; and its cosine to each anchor, if there are any."""
        return self(batch), integrated_gradients(self, batch, steps=8), None

    def weights(self) -> dict[str, np.ndarray]:
        """What training changed: matrices in half precision, and the two numbers in full."""
        trained = {name: p.detach().cpu() for name, p in self.named_parameters() if p.requires_grad}
        return {name: (p.half() if p.ndim else p).numpy() for name, p in trained.items()}

    def load_weights(self, weights: dict[str, np.ndarray]) -> None:
        for name, parameter in self.named_parameters():
            if parameter.requires_grad:
                parameter.data.copy_(torch.tensor(weights[name]).reshape(parameter.shape))


def integrated_gradients(network: Network, batch: Batch, steps: int) -> Tensor:
    """Each token's share of the logit, along a path from zeros (Sundararajan et al. 2017)."""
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
    return shares.detach().sum(-1).float()


@torch.no_grad()
def post_logits(network: Network, windows: Windows) -> np.ndarray:
    logits = torch.empty(len(windows.post))
    for batch in windows.batches(BUDGET):
        logits[batch.rows] = network(batch).cpu()
    return combine(logits, windows.post)[0].double().numpy()


class NeuralDetector:
    """Any Network as a Detector. It changes nothing as it runs, so threads can share it."""

    def __init__(self, card: Card, network: Network) -> None:
        self.card = card
        self.network = network.eval().requires_grad_(False).to(device())

    def predict(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        parts = [post_logits(self.network, self.network.read(c)) for c in chunks(texts, progress)]
        return expit(np.concatenate([np.empty(0), *parts]))

    def explain(
        self, texts: Sequence[str], progress: Progress = silent, gradient_steps: int = 0
    ) -> list[Explanation]:
        """With `gradient_steps`, by integrated gradients in place of the model's own account."""
        return [
            e for posts in chunks(texts, progress) for e in self._explain(posts, gradient_steps)
        ]

    @torch.no_grad()
    def _explain(self, posts: list[Words], steps: int) -> list[Explanation]:
        network, windows = self.network, self.network.read(posts)
        logits, kept = torch.empty(len(windows.post)), []
        for batch in windows.batches(BUDGET):
            logit, shares, cosines = (
                (network(batch), integrated_gradients(network, batch, steps), None)
                if steps
                else network.attribute(batch)
            )
            logits[batch.rows] = logit.cpu()
            found = (
                shares[..., None]
                if cosines is None
                else torch.cat([shares[..., None], cosines], -1)
            )
            window = np.broadcast_to(batch.rows[:, None], batch.word.shape)
            real = batch.word >= 0
            kept.append((window[real], batch.word[real], found.cpu().numpy()[real]))
        window, word, values = (np.concatenate(column) for column in zip(*kept, strict=True))
        totals, weights = combine(logits, windows.post)

        # A word's contribution is the sum over its pieces, and its cosines are the mean.
        bounds = np.cumsum([0, *(len(post.spans) for post in posts)])
        values[:, 0] *= weights.numpy()[window]
        sums = np.stack([np.bincount(word, v, bounds[-1]) for v in values.T], axis=1)
        means = sums[:, 1:] / np.bincount(word, minlength=bounds[-1]).clip(min=1)[:, None]
        scores, anchors = pushes(sums[:, 0]), self.card.recipe.anchors
        anchored = anchors is not None and means.shape[1] > 0
        if anchors and anchored:
            scores[:, 0], scores[:, 1] = (m.mean(1) for m in np.hsplit(means, [len(anchors.hate)]))
        return [
            Explanation(
                post.text,
                logit,
                # For gradients, the constant is what they leave unexplained.
                network.constant.item() if anchored else logit - sums[start:end, 0].sum(),
                post.spans,
                scores[start:end],
                means[start:end] if anchored else None,
            )
            for post, logit, start, end in zip(
                posts, totals.tolist(), bounds, bounds[1:], strict=False
            )
        ]
