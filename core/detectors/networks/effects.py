"""A Space Model that estimates its words' Shapley values in the pass that scores them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, layer_norm, normalize

from ..card import Recipe
from .encoder import Encoder
from .network import Inputs
from .space import SpaceNetwork

PREFIX = "effects."  # of the head's names among a model's weights
WIDTH, HEADS = 128, 4
LAYERS_READ = 3


class Reading(NamedTuple):
    """What the head is given. All but `states` are (windows, length)."""

    states: Tensor  # the encoder's first, middle and last layers side by side
    scores: Tensor  # each token's lead for the hate anchors
    shares: Tensor  # the pooling's exact split
    content: Tensor


class EffectHead(nn.Module):
    """A transformer layer that corrects the pooling's own split. Untrained, it leaves that be."""

    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.read_states = nn.Linear(LAYERS_READ * encoder_width, WIDTH)
        self.read_split = nn.Linear(5, WIDTH)
        self.attend, self.merge = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH)
        self.out = nn.Linear(WIDTH, 3)
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.out.bias)

    def forward(self, reading: Reading) -> Tensor:
        """(windows, length) effects, which have the same sum as `shares` in each window."""
        states, scores, shares, content = reading
        total = shares.sum(1, keepdim=True)
        count = content.sum(1, keepdim=True).clamp(min=1)
        split = [scores / 2, shares, (shares * count).asinh(), total / 2, count**-0.5]
        x = self.read_states(states) + self.read_split(
            torch.stack(torch.broadcast_tensors(*split), -1)
        )
        x = x + self._attention(layer_norm(x, [WIDTH]), content)
        x = x + self.narrow(gelu(self.widen(layer_norm(x, [WIDTH]))))
        value, gain, weight = self.out(layer_norm(x, [WIDTH])).float().unbind(-1)
        values = (value + (1 + gain) * shares) * content
        # The weights share out whatever the values lack of the total.
        weights = weight.masked_fill(~content, -1e4).softmax(1)
        return values + weights * (total - values.sum(1, keepdim=True))

    def _attention(self, x: Tensor, content: Tensor) -> Tensor:
        # Each is (windows, heads, length, WIDTH / heads).
        query, key, value = (
            self.attend(x).unflatten(-1, (3 * HEADS, -1)).transpose(1, 2).chunk(3, 1)
        )
        scores = query @ key.transpose(2, 3) / (WIDTH / HEADS) ** 0.5
        weights = scores.masked_fill(~content[:, None, None], -1e4).softmax(-1)
        return self.merge((weights @ value).transpose(1, 2).flatten(2))


class EffectNetwork(SpaceNetwork):
    """It scores as a fine-tuned SpaceNetwork does. Only its contributions differ."""

    def __init__(self, encoder: Encoder, recipe: Recipe) -> None:
        super().__init__(encoder, recipe)
        self.effects = EffectHead(encoder.width)

    def attribute(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        logits, cosines, reading = self.read(inputs)
        return logits, torch.cat([self.effects(reading)[..., None], cosines], dim=-1)

    def read(self, inputs: Inputs) -> tuple[Tensor, Tensor, Reading]:
        """Logits, each token's cosines to the anchors, and what the head is given."""
        output = self.encoder(inputs, output_hidden_states=True)
        layers, last = output["hidden_states"], output["last_hidden_state"].float()
        chosen = [layers[1].float(), layers[len(layers) // 2].float(), last]
        states = torch.cat([layer_norm(s, [self.encoder.width]) for s in chosen], dim=-1)
        vectors = normalize(last, dim=-1)
        logits, split = self.split(vectors, inputs.content)
        reading = Reading(states, vectors @ self._direction(), split[..., 0], inputs.content)
        return logits, split[..., 1:], reading
