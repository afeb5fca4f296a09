"""What every network shares: its inputs, its calibration, and its weights as arrays."""

from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..card import Weights
from ..readers import Reader
from ..windows import Batch
from .device import best_device, best_precision


class Inputs(NamedTuple):
    tokens: Tensor  # (windows, length) ids, or (windows, length, d) vectors
    mask: Tensor  # (windows, length) false on padding
    content: Tensor  # (windows, length) false on special tokens too


def to_inputs(batch: Batch, device: torch.device) -> Inputs:
    tokens, mask, content = (
        torch.from_numpy(array).to(device) for array in (batch.tokens, batch.mask, batch.content)
    )
    return Inputs(tokens.float() if tokens.ndim == 3 else tokens, mask, content)


class Body(nn.Module):
    """The costly part of a network. It may compute in bfloat16, while the head stays exact."""

    precision = torch.float32
    needs_float32 = False

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def autocast(self) -> AbstractContextManager:
        if self.precision == torch.float32:
            return nullcontext()
        return torch.autocast(self.device.type, self.precision)


class Network(Body):
    """A model's logit for a window is `scale * score + constant`; calibration sets those two."""

    classes: tuple[str, ...] = ("hate",)
    attributes = False  # whether it has `attribute`

    def __init__(self, reader: Reader) -> None:
        super().__init__()
        self.reader = reader
        self.scale = nn.Parameter(torch.tensor(1.0))
        self.constant = nn.Parameter(torch.tensor(0.0))

    def embed(self, inputs: Inputs) -> Tensor:
        """(windows, length, d) vectors, to which gradients can be traced."""
        return inputs.tokens

    def score(self, inputs: Inputs, embedded: Tensor | None = None) -> tuple[Tensor, Tensor | None]:
        """(windows,) scores, and (windows, length) token scores where the model has them."""
        raise NotImplementedError

    def judge(self, inputs: Inputs, embedded: Tensor | None = None) -> tuple[Tensor, Tensor | None]:
        """(windows, classes) logits, and the token scores of `score`."""
        score, tokens = self.score(inputs, embedded)
        return (self.scale * score + self.constant)[:, None], tokens

    def forward(self, inputs: Inputs, embedded: Tensor | None = None) -> Tensor:
        return self.judge(inputs, embedded)[0]

    def attribute(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Logits, and (windows, length, 1 + anchors): each token's contribution, then cosines."""
        raise NotImplementedError

    def penalty(self) -> Tensor | float:
        return 0.0

    def weights(self) -> Weights:
        """What training changed: matrices in half precision, and the two numbers in full."""
        trained = {name: p.detach().cpu() for name, p in self.named_parameters() if p.requires_grad}
        return {name: (p.half() if p.ndim else p).numpy() for name, p in trained.items()}

    def load_weights(self, weights: Weights) -> None:
        for name, parameter in self.named_parameters():
            if parameter.requires_grad:
                parameter.data.copy_(torch.tensor(weights[name]).reshape(parameter.shape))


def accelerate(module: nn.Module) -> None:
    """Move it to this machine's best device, and let its bodies use the best precision."""
    module.to(best_device())
    for body in module.modules():
        if isinstance(body, Body) and not body.needs_float32:
            body.precision = best_precision()
