"""What to train (a recipe), and what was trained (a card)."""

from typing import Any

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    model_validator,
)

from ..bias.defaults import STRENGTH, K
from ..bias.wordlists import WordList
from ..embeddings import FREQUENT
from ..workspace.hub import MINILM
from .anchors import Anchors
from .kinds import KINDS

FORMAT = 1
THRESHOLD = 0.5  # a model flags a post from this p_hate up, unless it was saved with another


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
    # with `start`: the share of the usual learning rate
    pace: float | None = Field(default=None, gt=0, le=1, exclude_if=lambda pace: pace is None)
    # for `gru` and a fine-tuned `space`: a saved model whose scores are learned beside the labels
    teacher: str | None = Field(default=None, exclude_if=lambda name: name is None)
    # for `gru` and `space`: one of `training.remedies.REMEDIES`, and the grouping that it evens out
    remedy: str | None = Field(default=None, exclude_if=lambda name: name is None)
    by: str | None = Field(default=None, exclude_if=lambda name: name is None)
    inter: float | None = Field(default=None, ge=0)  # λ1 of Semi-SSM
    intra: float | None = Field(default=None, ge=0)  # λ2
    layer: int = -1
    anchor_style: str = "word"

    @model_validator(mode="after")
    def _possible(self) -> "Recipe":
        if self.fine_tuned and self.debias != "none":
            raise ValueError("only a frozen encoder can be debiased, so freeze it (--frozen)")
        if self.teacher and self.frozen:
            raise ValueError("a frozen encoder reads its posts once, so it takes no --teacher")
        if self.pace and not self.start:
            raise ValueError("--pace is for going on from a model, so add --start")
        if self.teacher and self.remedy:
            raise ValueError("a teacher's scores would undo a remedy, so give only one of them")
        if self.by and not self.remedy:
            raise ValueError("groups (--by) are for a remedy to even out, so add one (--remedy)")
        return self

    @property
    def sources(self) -> list[str]:
        """The models that this one is made from."""
        return [name for name in (self.start, self.teacher) if name]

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
    threshold: float = Field(default=THRESHOLD, ge=0, le=1)
    dataset: str = ""
    protocol: str = "publisher"
    data_checksum: str = ""
    averaged: list[Recipe] = []  # the runs whose mean this is, if it is one
    english: bool | None = None  # whether its data was English; None in files that do not say
    # Fingerprints of the posts that made the model, and of those among them that only validated it
    seen: frozenset[int] = Field(default=frozenset(), exclude=True, repr=False)
    validated: frozenset[int] = Field(default=frozenset(), exclude=True, repr=False)

    @property
    def basis(self) -> str:
        """What the model reads posts through, in a few words."""
        recipe = self.recipe
        options = KINDS[recipe.kind].options if recipe.kind in KINDS else ("encoder",)
        how = "" if recipe.debias == "none" else f", {recipe.debias} {recipe.bias} debiasing"
        if recipe.remedy:
            how += f", {recipe.remedy}" + (f" by {recipe.by}" if recipe.by else "")
        if "embedding" in options:
            return recipe.embedding + how
        return recipe.encoder.split("/")[-1] + how if "encoder" in options else "character n-grams"

    @property
    def english_only(self) -> bool:
        """A model on other data, or on another encoder, may read other languages."""
        english = self.dataset == "hate-mix" if self.english is None else self.english
        return english and self.recipe.encoder == MINILM

    @property
    def trained_on(self) -> frozenset[int]:
        """The posts that it has seen, less those that only validated it."""
        return self.seen - self.validated

    def learned(self, data_checksum: str) -> frozenset[int]:
        """The posts that may not validate this model, or one that starts from it, on this data."""
        if not self.validated and not self.recipe.sources and data_checksum == self.data_checksum:
            return frozenset()  # the file does not tell, but these are the splits it was made with
        return self.trained_on

    def with_recipe(self, **changes: Any) -> "Card":
        return self.model_copy(update={"recipe": self.recipe.model_copy(update=changes)})


Weights = dict[str, np.ndarray]
Trained = tuple[Card, Weights]
