"""Sun's detector: a bidirectional GRU over a frozen, possibly debiased, embedding."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from torch import Tensor, nn

from ..bias.methods import debias
from ..embeddings.catalogue import load_embedding
from ..embeddings.embedding import Embedding
from ..errors import HatelensError
from ..progress import Progress
from ..text import Words
from .fitting import Schedule, epochs_of, fit, read_examples
from .network import Network, NeuralDetector
from .recipe import Card, Trained, Weights
from .runtime import autocast
from .windows import Batch, Windows, cut_windows


class GruNetwork(Network):
    def __init__(self, embedding: Embedding, card: Card) -> None:
        super().__init__()
        recipe, bias = card.recipe, card.word_list or card.recipe.bias
        protocol = "paper" if card.protocol == "sun" else "default"
        self.embedding = debias(
            embedding, bias, recipe.debias, recipe.k, recipe.strength, protocol, recipe.frequent
        )
        self.gru = nn.GRU(embedding.dimensions, recipe.units, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.2)
        self.head = nn.Linear(2 * recipe.units, 1)

    def read(self, posts: Sequence[Words]) -> Windows:
        """Every variant gets unit vectors. A word that the embedding lacks is row 0, all zeros."""
        found, rows = self.embedding.lookup(
            list({form: 0 for post in posts for form in post.forms})
        )
        index = {form: row for row, form in enumerate(found, 1)}
        pieces, first = [], 0
        for post in posts:
            ids = [index.get(form, 0) for form in post.forms]
            pieces.append((ids, list(range(first, first + len(ids)))))
            first += len(ids)
        return cut_windows(pieces, [], [], np.pad(rows, ((1, 0), (0, 0))))

    def score(self, batch: Batch, inputs: Tensor | None = None) -> tuple[Tensor, None]:
        inputs = batch.tokens if inputs is None else inputs  # (windows, length, d)
        inputs = inputs * inputs.shape[-1] ** 0.5 / 2  # entries of the size that the gates expect
        with autocast():
            states = self.gru(inputs)[0]
        strongest = (
            states.masked_fill(~batch.mask[..., None], -1).max(1).values
        )  # (windows, 2·units)
        return self.head(self.dropout(strongest.float()))[:, 0], None


def train(card: Card, train: pd.DataFrame, validation: pd.DataFrame, progress: Progress) -> Trained:
    recipe = card.recipe
    embedding = load_embedding(recipe.embedding, progress)
    card = card.with_recipe(embedding=embedding.name)
    card = card.model_copy(update={"pin": embedding.store.checksum})
    network = GruNetwork(embedding, card)
    schedule = Schedule(recipe.epochs or 10, 0.001, budget=2048)
    epochs = epochs_of(network, train, recipe.seed)
    fit(network, card, epochs, read_examples(network, validation), schedule, progress)
    return card, network.weights()


def restore(card: Card, weights: Weights) -> NeuralDetector:
    embedding = load_embedding(card.recipe.embedding)
    if embedding.store.checksum != card.pin:
        raise HatelensError(
            f"{card.name} was trained on other vectors than this {embedding.name}. Train it again."
        )
    network = GruNetwork(embedding, card)
    network.load_weights(weights)
    return NeuralDetector(card, network)
