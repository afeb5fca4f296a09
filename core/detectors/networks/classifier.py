"""Any Hugging Face classifier as a detector."""

from collections.abc import Sequence

import regex
import torch
from torch import Tensor

from ...errors import HatelensError, listed
from ...workspace.folders import Workspace
from ..card import Card, Recipe
from ..neural import NeuralDetector
from .encoder import Encoder, EncoderNetwork
from .network import Inputs
from .runtime import inference_runtime

_HATE_LABEL = regex.compile(
    r"hate|hateful|hate[ _-]?speech|toxic|toxicity|offensive|abusive", regex.I
)


class ClassifierNetwork(EncoderNetwork):
    """The log-odds of the chosen labels, under the model's own softmax or sigmoids."""

    def __init__(self, encoder: Encoder, chosen: list[bool]) -> None:
        super().__init__(encoder)
        self.chosen = torch.tensor(chosen)
        self.independent = (
            len(chosen) == 1 or encoder.model.config.problem_type == "multi_label_classification"
        )

    def score(self, inputs: Inputs, embedded: Tensor | None = None) -> tuple[Tensor, None]:
        logits = self.encoder(inputs, embedded)["logits"].float()
        if self.independent:
            return logits[:, self.chosen].amax(1), None
        return logits[:, self.chosen].logsumexp(1) - logits[:, ~self.chosen].logsumexp(1), None


def load_classifier(source: str, workspace: Workspace) -> NeuralDetector:
    """`REPOSITORY`, or `REPOSITORY#LABEL,LABEL` to say which of its labels mean hate."""
    repository, _, wanted = source.partition("#")
    encoder = Encoder(repository, workspace, classifier=True)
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
    hate_only = all(
        "hate" in name.lower() for name, used in zip(labels, chosen, strict=True) if used
    )
    card = Card(
        name=f"hf:{source}",
        recipe=Recipe(kind="classifier", encoder=repository),
        pin=encoder.revision,
        positive="hate" if hate_only else "offensive",
    )
    return NeuralDetector(card, inference_runtime(network))
