"""An embedding and how it is debiased, as one value."""

from dataclasses import dataclass
from typing import Any

from ..embeddings import FREQUENT
from .defaults import STRENGTH, K
from .methods import METHODS


@dataclass(frozen=True)
class EmbeddingVariant:
    """An embedding and how it is debiased, in the names of a GRU's recipe."""

    embedding: str
    bias: str
    debias: str
    k: int = K
    strength: float = STRENGTH
    frequent: int = FREQUENT

    @property
    def original(self) -> "EmbeddingVariant":
        return EmbeddingVariant(self.embedding, self.bias, "none", frequent=self.frequent)

    @property
    def options(self) -> dict[str, Any]:
        """Those that matter to the method, as options of a command."""
        names = ["embedding", "bias", "debias", *METHODS[self.debias].settings]
        return {name: value for name in names if (value := getattr(self, name)) != ""}
