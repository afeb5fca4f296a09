"""Any Hugging Face classifier as a detector, which scores as its own pipeline does."""

from collections.abc import Sequence
from typing import Any

import regex
import torch
from torch import Tensor

from ...errors import HatelensError, listed
from ...workspace.folders import Workspace
from ..card import Card, Recipe
from ..neural import NeuralDetector
from ..readers import TransformersReader
from .device import best_device
from .encoder import load_pretrained, revision_of
from .network import Inputs, Network
from .runtime import TorchRuntime

MOST_TOKENS = 1024  # in a window: gradients through attention grow with the square of it
_HATE_LABEL = regex.compile(
    r"hate|hateful|hate[ _-]?speech|toxic|toxicity|offensive|abusive", regex.I
)


class ClassifierNetwork(Network):
    """The log-odds of the chosen labels, under the model's own softmax or sigmoids."""

    reader: TransformersReader

    def __init__(self, model: Any, tokenizer: Any, chosen: list[bool]) -> None:
        width = _longest_input(model, tokenizer) - tokenizer.num_special_tokens_to_add()
        super().__init__(TransformersReader(tokenizer, width, as_typed=True))
        self.model, self.chosen = model, torch.tensor(chosen)
        self.independent = (
            len(chosen) == 1 or model.config.problem_type == "multi_label_classification"
        )

    def embed(self, inputs: Inputs) -> Tensor:
        return self.model.get_input_embeddings()(inputs.tokens)

    def score(self, inputs: Inputs, embedded: Tensor | None = None) -> tuple[Tensor, None]:
        config = self.model.config
        # GPT-2 refuses a batch if it has no padding token, and BART one with a typed "</s>".
        if config.is_encoder_decoder or config.get_text_config().pad_token_id is None:
            parts = [slice(row, row + 1) for row in range(len(inputs.tokens))]
        else:
            parts = [slice(None)]
        logits = torch.cat(
            [
                self._logits(inputs.tokens[part], None if embedded is None else embedded[part])
                for part in parts
            ]
        )
        if self.independent:
            return logits[:, self.chosen].amax(1), None
        return logits[:, self.chosen].logsumexp(1) - logits[:, ~self.chosen].logsumexp(1), None

    def _logits(self, ids: Tensor, embedded: Tensor | None) -> Tensor:
        """(windows, labels). Gradients are traced to `embedded`, which stands in for the ids."""
        given = {"attention_mask": torch.ones_like(ids)}
        if types := self.reader.token_types(ids.shape[1]):
            given["token_type_ids"] = ids.new_tensor([types] * len(ids))
        if embedded is None:
            return self.model(input_ids=ids, **given).logits
        if not self.model.config.is_encoder_decoder:
            return self.model(inputs_embeds=embedded, **given).logits
        # These find the end of the text by its id, and their decoders read it shifted by one.
        start = getattr(self.model.config, "decoder_start_token_id", None)
        first = ids[:, -1:] if start is None else ids.new_tensor([[start]])
        shifted = torch.cat([self.model.get_input_embeddings()(first), embedded[:, :-1]], dim=1)
        encoded = self.model.get_encoder()(inputs_embeds=embedded)
        return self.model(
            input_ids=ids, encoder_outputs=encoded, decoder_inputs_embeds=shifted, **given
        ).logits


def _longest_input(model: Any, tokenizer: Any) -> int:
    """In tokens. Many a tokenizer does not say, and XLNet's positions have no end."""
    limits = [MOST_TOKENS, tokenizer.model_max_length]
    if (positions := getattr(model.config, "max_position_embeddings", -1)) > 0:
        embeddings = getattr(model.base_model, "embeddings", None)
        padding = getattr(getattr(embeddings, "position_embeddings", None), "padding_idx", None)
        limits.append(positions if padding is None else positions - padding - 1)  # as RoBERTa's
    return int(min(limits))


def load_classifier(source: str, workspace: Workspace) -> NeuralDetector:
    """`REPOSITORY[@REVISION][#LABEL,LABEL]`, where the labels are those that mean hate."""
    repository, _, wanted = source.partition("#")
    revision = revision_of(repository, workspace)
    model, tokenizer = load_pretrained(repository, revision, workspace, classifier=True)
    labels: Sequence[str] = [name for _, name in sorted(model.config.id2label.items())]
    named = {name.strip().lower() for name in wanted.split(",")}
    chosen = [
        name.lower() in named if wanted else bool(_HATE_LABEL.fullmatch(name)) for name in labels
    ]
    network = ClassifierNetwork(model, tokenizer, chosen)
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
        pin=revision,
        positive="hate" if hate_only else "offensive",
    )
    network.eval().requires_grad_(False).to(best_device())  # in float32, for its pipeline's scores
    return NeuralDetector(card, TorchRuntime(network))
