"""Training Sun's GRU."""

from ..bias.order import in_column_order
from ..detectors.card import Card, Trained
from ..detectors.networks.gru import GruNetwork
from ..detectors.vectors import VectorReader
from ..embeddings.catalogue import load_embedding
from .fitting import Schedule, epochs_of, fit, read_examples
from .run import TrainingRun


def train_gru(card: Card, run: TrainingRun) -> Trained:
    recipe = card.recipe
    embedding = load_embedding(recipe.embedding, run.progress, workspace=run.workspace)
    card = card.with_recipe(embedding=embedding.name)
    words = in_column_order(card.word_list, embedding) if card.word_list else None
    card = card.model_copy(update={"pin": embedding.store.checksum, "word_list": words})
    network = GruNetwork(VectorReader(card, run.workspace), recipe.units)
    schedule = Schedule(recipe.epochs or 10, 0.001, budget=2048)
    epochs = epochs_of(network, run, recipe.seed)
    fit(network, card, epochs, read_examples(network, run.validation), schedule, run)
    return card, network.weights()
