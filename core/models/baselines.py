"""Fahim's baselines on a frozen encoder, and any Hugging Face classifier as a detector."""

from collections.abc import Sequence

import pandas as pd
import regex
import torch
from torch import Tensor, nn

from ..errors import HatelensError, listed
from ..progress import Progress
from .encoder import Encoder, EncoderNetwork
from .encodings import mean_examples, token_mean
from .fitting import Schedule, fit
from .network import NeuralDetector
from .recipe import Card, Recipe, Trained, Weights
from .runtime import cast_for_inference
from .windows import Batch

_HATE_LABEL = regex.compile(
    r"hate|hateful|hate[ _-]?speech|toxic|toxicity|offensive|abusive", regex.I
)


class HeadNetwork(EncoderNetwork):
    """A linear head on the mean token vector."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(encoder)
        self.head = nn.Linear(encoder.width, 1, bias=False)

    def score(self, batch: Batch, inputs: Tensor | None = None) -> tuple[Tensor, None]:
        return self.head(token_mean(self.encoder.vectors(batch, inputs), batch.content))[:, 0], None


def train_head(
    card: Card, train: pd.DataFrame, validation: pd.DataFrame, progress: Progress
) -> Trained:
    """`transfer` trains the head; `zero-shot` leaves it as the seed drew it."""
    network = HeadNetwork(Encoder(card.recipe.encoder))
    card = card.model_copy(update={"pin": network.encoder.revision})
    if card.recipe.kind == "transfer":
        training, checking = (
            mean_examples(network.encoder, p, progress) for p in (train, validation)
        )
        schedule = Schedule(card.recipe.epochs or 20, 0.02, budget=256, anneal=True)
        fit(network, card, training, checking, schedule, progress)
    return card, network.weights()


def restore_head(card: Card, weights: Weights) -> NeuralDetector:
    network = HeadNetwork(Encoder(card.recipe.encoder, card.pin))
    network.load_weights(weights)
    cast_for_inference(network.encoder)
    return NeuralDetector(card, network)


class ClassifierNetwork(EncoderNetwork):
    """The log-odds of the chosen labels, under the model's own softmax or sigmoids."""

    def __init__(self, encoder: Encoder, chosen: list[bool]) -> None:
        super().__init__(encoder)
        self.chosen = torch.tensor(chosen)
        self.independent = (
            len(chosen) == 1 or encoder.model.config.problem_type == "multi_label_classification"
        )

    def score(self, batch: Batch, inputs: Tensor | None = None) -> tuple[Tensor, None]:
        logits = self.encoder(batch, inputs)["logits"].float()
        if self.independent:
            return logits[:, self.chosen].amax(1), None
        return logits[:, self.chosen].logsumexp(1) - logits[:, ~self.chosen].logsumexp(1), None


def load_classifier(source: str) -> NeuralDetector:
    """`REPOSITORY`, or `REPOSITORY#LABEL,LABEL` to say which of its labels mean hate."""
    repository, _, wanted = source.partition("#")
    encoder = Encoder(repository, classifier=True)
    labels: Sequence[str] = [name for _, name in sorted(encoder.model.config.id2label.items())]
    named = {name.strip().lower() for name in wanted.split(",")}
    chosen = [
        name.lower() in named if wanted else bool(_HATE_LABEL.fullmatch(name)) for name in labels
    ]
    network = ClassifierNetwork(encoder, chosen)
    if (
        not any(chosen)
        or (wanted and sum(chosen) < len(named))
        or (all(chosen) and not network.independent)
    ):
        raise HatelensError(
            f"Say which of this model's labels mean hate, as in hf:{repository}#{labels[-1]}. "
            f"It has: {listed(labels)}."
        )
    cast_for_inference(encoder)
    hate_only = all(
        "hate" in name.lower() for name, used in zip(labels, chosen, strict=True) if used
    )
    card = Card(
        name=f"hf:{source}",
        recipe=Recipe(kind="classifier", encoder=repository),
        pin=encoder.revision,
        positive="hate" if hate_only else "offensive",
    )
    return NeuralDetector(card, network)
