"""Fahim's baselines: a frozen encoder with a linear head."""

from torch import Tensor, nn

from .encoder import Encoder, EncoderNetwork, token_mean
from .network import Inputs


class HeadNetwork(EncoderNetwork):
    """A linear head on the mean token vector. Being linear, it splits exactly."""

    attributes = True

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder)
        self.head = nn.Linear(encoder.width, 1, bias=False)

    def score(self, inputs: Inputs, embedded: Tensor | None = None) -> tuple[Tensor, None]:
        return self.head(token_mean(self.encoder.vectors(inputs, embedded), inputs.content))[
            :, 0
        ], None

    def attribute(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        weights = inputs.content / inputs.content.sum(1, keepdim=True).clamp(min=1)
        shares = self.scale * self.head(self.encoder.vectors(inputs)) * weights[..., None]
        return shares.sum(1) + self.constant, shares
