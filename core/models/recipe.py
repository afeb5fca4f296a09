"""What to train (a recipe), and what was trained (a card)."""

from typing import Annotated, Any

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

from ..bias.methods import METHODS
from ..bias.task import STRENGTH, K
from ..bias.wordlists import WordList
from ..download import MINILM
from ..embeddings.embedding import FREQUENT
from ..errors import choose
from ..files import read_settings
from ..home import ASSETS
from .kinds import KINDS

FORMAT = 1

Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Anchors(BaseModel):
    """The words that span each class's space."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    hate: list[Word] = Field(min_length=2, max_length=100)
    non_hate: list[Word] = Field(min_length=2, max_length=100)

    @property
    def words(self) -> list[str]:
        return self.hate + self.non_hate

    @model_validator(mode="after")
    def _distinct(self) -> "Anchors":
        lower = [word.lower() for word in self.words]
        if twice := {word for word in lower if lower.count(word) > 1}:
            raise ValueError(f"an anchor stands twice: {', '.join(sorted(twice))}")
        return self


def load_anchors(source: str) -> Anchors:
    """`fahim`, `hatelens`, or a TOML file of the same form."""
    shipped = {path.stem: path for path in (ASSETS / "anchors").glob("*.toml")}
    return read_settings(source if "." in source else choose(shipped, source, "anchors"), Anchors)


class Recipe(BaseModel):
    """Everything that decides a model but its data. None leaves the choice to the kind."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: str
    seed: int = Field(default=0, ge=0, lt=2**31)
    epochs: int | None = Field(default=None, ge=1, le=1000)
    # The GRU; the debiasing is for a frozen `space` too
    embedding: str = "builtin"
    bias: str = "gender"
    debias: str = "none"
    k: int = K
    strength: float = STRENGTH
    frequent: int = Field(default=FREQUENT, exclude_if=lambda count: count == FREQUENT)
    units: int = Field(default=200, ge=1, le=2048)
    # Models on an encoder
    encoder: str = MINILM
    anchors: Anchors | None = None
    frozen: bool = False  # for `space`; the paper's models are always frozen
    # for `space`: a fine-tuned model to go on from, in place of `encoder` and `anchors`
    start: str | None = Field(default=None, exclude_if=lambda name: name is None)
    inter: float | None = Field(default=None, ge=0)  # λ1 of Semi-SSM
    intra: float | None = Field(default=None, ge=0)  # λ2
    layer: int = -1
    anchor_style: str = "word"

    @field_validator("debias")
    @classmethod
    def _known(cls, method: str) -> str:
        return choose({name: name for name in METHODS}, method, "debiasing method")

    @model_validator(mode="after")
    def _possible(self) -> "Recipe":
        if self.fine_tuned and self.debias != "none":
            raise ValueError("only a frozen encoder can be debiased, so add --frozen")
        return self

    @property
    def fine_tuned(self) -> bool:
        return self.kind == "space" and not self.frozen


class Card(BaseModel):
    """A model's record, stored with its weights."""

    format: int = FORMAT
    name: str
    recipe: Recipe
    pin: str = ""  # the encoder's revision, or the embedding's checksum
    word_list: WordList | None = None  # as it stood when the model's vectors were debiased
    positive: str = "hate"
    dataset: str = ""
    protocol: str = "publisher"
    data_checksum: str = ""
    averaged: list[Recipe] = []  # the runs whose mean this is, if it is one
    seen: frozenset[int] = Field(
        default=frozenset(), exclude=True, repr=False
    )  # training posts' fingerprints

    @property
    def basis(self) -> str:
        """What the model reads posts through, in a few words."""
        recipe, options = (
            self.recipe,
            KINDS[self.recipe.kind].options if self.recipe.kind in KINDS else ("encoder",),
        )
        how = "" if recipe.debias == "none" else f", {recipe.debias} {recipe.bias} debiasing"
        if "embedding" in options:
            return recipe.embedding + how
        return recipe.encoder.split("/")[-1] + how if "encoder" in options else "character n-grams"

    def with_recipe(self, **changes: Any) -> "Card":
        return self.model_copy(update={"recipe": self.recipe.model_copy(update=changes)})


Weights = dict[str, np.ndarray]
Trained = tuple[Card, Weights]
