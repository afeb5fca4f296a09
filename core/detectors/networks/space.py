"""Fahim's Space Model: tokens are scored by their cosines to anchor words."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, normalize

from ...text.words import split_words
from ..card import Recipe, Weights
from ..windows import BUDGET, Windows
from .encoder import Encoder, EncoderNetwork, token_mean
from .network import Inputs, to_inputs

TEMPERATURE = 10.0
FROZEN_SHARPER = 3  # a frozen encoder cannot spread its cosines, so the temperature does
# How an anchor is embedded: with no special tokens, between them, or with them in its mean too.
ANCHOR_STYLES = ("alone", "word", "sentence")


class OffensiveSpace(nn.Module):
    """A second logit: each token's lead for these anchors over the non-hate ones, pooled alike."""

    def __init__(self, size: int, width: int) -> None:
        super().__init__()
        self.anchors = nn.Parameter(torch.zeros(size, width))
        self.scale = nn.Parameter(torch.tensor(1.0))
        self.constant = nn.Parameter(torch.tensor(-2.0))


class SpaceNetwork(EncoderNetwork):
    """A token's score s is its mean cosine to the hate anchors less that to the non-hate ones.

    The paper pools by the mean. Ours is log(mean(exp(s))), which one hateful word can lift.
    """

    maps: Tensor
    attributes = True

    def __init__(self, encoder: Encoder, recipe: Recipe) -> None:
        """The anchors are empty, until `embed_anchor_words` or `load_weights`."""
        super().__init__(encoder)
        assert recipe.anchors is not None
        self.recipe = recipe
        self.sizes = [len(recipe.anchors.hate), len(recipe.anchors.non_hate)]
        self.anchors = nn.Parameter(torch.zeros(sum(self.sizes), encoder.width))
        self.register_buffer("maps", torch.empty(0), persistent=False)  # contextual debiasing
        self.offensive: OffensiveSpace | None = None
        if recipe.anchors.offensive:
            self.offensive = OffensiveSpace(len(recipe.anchors.offensive), encoder.width)
            self.classes = ("hate", "offensive")

    def embed_anchor_words(self) -> None:
        self.anchors.data.copy_(embed_anchors(self.encoder, self.recipe)[self.recipe.layer])
        self.embed_offensive_words()

    def embed_offensive_words(self) -> None:
        if self.offensive and self.recipe.anchors:
            words, style = self.recipe.anchors.offensive, self.recipe.anchor_style
            vectors = _embed_words(self.encoder, words, style)[self.recipe.layer]
            self.offensive.anchors.data.copy_(vectors)

    def weights(self) -> Weights:
        return super().weights() | ({"maps": self.maps.cpu().numpy()} if len(self.maps) else {})

    def load_weights(self, weights: Weights) -> None:
        super().load_weights(weights)
        if self.recipe.debias != "none":
            self.maps = torch.tensor(weights["maps"])

    def vectors(self, inputs: Inputs, embedded: Tensor | None = None) -> Tensor:
        """(windows, length, d) unit token vectors, debiased if the recipe says so."""
        vectors = self.encoder.vectors(inputs, embedded, self.recipe.layer)
        for step in self.maps:
            vectors = normalize(vectors @ step[:-1] + step[-1], dim=-1)
        return vectors

    def judge(self, inputs: Inputs, embedded: Tensor | None = None) -> tuple[Tensor, Tensor]:
        vectors = self.vectors(inputs, embedded)
        s = vectors @ self._direction()
        return self._logits(self._pool(s, inputs.content)[0], vectors, inputs.content), s

    def attribute(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        return self.split(self.vectors(inputs), inputs.content)

    def split(self, vectors: Tensor, content: Tensor) -> tuple[Tensor, Tensor]:
        """Logits, and (windows, length, 1 + anchors): each token's exact share, then cosines."""
        score, shares = self._pool(vectors @ self._direction(), content)
        cosines = vectors @ normalize(self.anchors, dim=-1).T  # (windows, length, anchors)
        shares = self.scale * shares[..., None]
        return self._logits(score, vectors, content), torch.cat([shares, cosines], dim=-1)

    def penalty(self) -> Tensor | float:
        """λ1·Σ 1/(1 − cos(μk, μl)) + λ2·Σ 1/Var(Sk): spaces apart, and each one spread out."""
        if not (self.recipe.inter or self.recipe.intra):
            return 0.0
        hate, non_hate = spaces = normalize(self.anchors, dim=-1).split(self.sizes)
        inter = 2 / (1 - cosine_similarity(hate.mean(0), non_hate.mean(0), dim=0)).clamp(min=1e-6)
        intra = sum(1 / space.var(0, correction=0).sum().clamp(min=1e-6) for space in spaces)
        return (self.recipe.inter or 0) * inter + (self.recipe.intra or 0) * intra

    def _logits(self, hate_score: Tensor, vectors: Tensor, content: Tensor) -> Tensor:
        logits = [self.scale * hate_score + self.constant]
        if space := self.offensive:
            anchors = torch.cat([space.anchors, self.anchors[self.sizes[0] :]])
            s = vectors @ direction(anchors, len(space.anchors))
            logits.append(space.scale * self._pool(s, content)[0] + space.constant)
        return torch.stack(logits, dim=1)

    def _direction(self) -> Tensor:
        sharper = FROZEN_SHARPER if self.recipe.frozen else 1
        return sharper * direction(self.anchors, self.sizes[0])

    def _pool(self, s: Tensor, content: Tensor) -> tuple[Tensor, Tensor]:
        n = content.sum(1, keepdim=True).clamp(min=1)
        if self.recipe.kind != "space":
            return (s * content / n).sum(1), s * content / n
        # With e = exp(s) − 1 and x = mean(e), the score is log(1 + x), and each token's part of it
        # is its part of x. Doubles, because exp(s) can pass the range of a float.
        s = s.double()
        score = s.masked_fill(~content, -1e4).logsumexp(1, keepdim=True) - n.log()
        score = score * content.any(1, keepdim=True)
        ratio = torch.where(score.abs() > 1e-12, score / score.expm1(), 1.0)
        return score[:, 0].float(), (s.expm1() * content / n * ratio).float()


def direction(anchors: Tensor, hate_count: int) -> Tensor:
    """The vector whose product with a unit token vector is that token's score."""
    units = normalize(anchors, dim=-1)
    return TEMPERATURE * (units[..., :hate_count, :].mean(-2) - units[..., hate_count:, :].mean(-2))


def embed_anchors(encoder: Encoder, recipe: Recipe) -> Tensor:
    """(layers, anchors, d): each anchor's unit vector at every layer."""
    assert recipe.anchors is not None
    return _embed_words(encoder, recipe.anchors.words, recipe.anchor_style)


@torch.no_grad()
def _embed_words(encoder: Encoder, words: list[str], style: str) -> Tensor:
    windows = encoder.reader.read([split_words(word) for word in words], special=style != "alone")
    return normalize(layer_means(encoder, windows, with_special=style == "sentence"), dim=-1)


@torch.no_grad()
def layer_means(encoder: Encoder, windows: Windows, with_special: bool = False) -> Tensor:
    """(layers, windows, d): the mean of each window's unit token vectors."""
    rows, means = [], []
    for batch in windows.batches(BUDGET):
        inputs = to_inputs(batch, encoder.device)
        states = encoder(inputs, output_hidden_states=True)["hidden_states"]
        chosen = inputs.mask if with_special else inputs.content
        means.append(
            torch.stack([token_mean(normalize(s.float(), dim=-1), chosen) for s in states])
        )
        rows += batch.rows.tolist()
    return torch.cat(means, dim=1)[:, torch.tensor(rows).argsort()]
