"""Training Fahim's baselines."""

from ..detectors.card import Card, Trained
from ..detectors.networks.encoder import Encoder
from ..detectors.networks.head import HeadNetwork
from ..detectors.networks.network import accelerate
from .encodings import mean_examples
from .fitting import Schedule, fit
from .run import TrainingRun


def train_head(card: Card, run: TrainingRun) -> Trained:
    """`transfer` trains the head; `zero-shot` leaves it as the seed drew it."""
    network = HeadNetwork(Encoder(card.recipe.encoder, run.workspace))
    accelerate(network)
    card = card.model_copy(update={"pin": network.encoder.revision})
    if card.recipe.kind == "transfer":
        training, checking = (
            mean_examples(network.encoder, posts, run) for posts in (run.train, run.validation)
        )
        schedule = Schedule(card.recipe.epochs or 20, 0.02, budget=256, anneal=True)
        fit(network, card, training, checking, schedule, run)
    return card, network.weights()
