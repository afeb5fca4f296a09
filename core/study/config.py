"""A study's file: which models to train on which data."""

from itertools import product
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from ..errors import choose
from ..files import read_settings
from ..home import ASSETS
from ..models.kinds import KINDS
from ..models.recipe import Recipe
from ..models.training import make_recipe

SHIPPED = {path.stem: path for path in sorted((ASSETS / "studies").glob("*.toml"))}


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str
    datasets: list[str] = Field(min_length=1)
    models: dict[str, dict[str, Any]] = Field(min_length=1)  # a label: `kind`, and `train` options
    encoders: list[str] = [""]  # each model that takes an encoder runs on each of these
    seeds: list[int] = Field([0], min_length=1)
    splits: str = "publisher"  # or sun, or fahim
    positive: str | None = None
    published: list[dict[str, str | float]] = []  # a paper's figures, to set beside ours

    def recipes(self) -> list[tuple[str, Recipe]]:
        cells = []
        for encoder, (label, options), seed in product(
            self.encoders, self.models.items(), self.seeds
        ):
            settings = {"kind": label, "seed": seed, **options}
            if (
                encoder
                and "encoder" in choose(KINDS, str(settings["kind"]), "kind of model").options
            ):
                settings.setdefault("encoder", encoder)
            if (cell := (label, make_recipe(**settings))) not in cells:
                cells.append(cell)
        return cells


def load_config(source: str | Path) -> Config:
    return read_settings(
        source if Path(source).suffix else choose(SHIPPED, str(source), "study"), Config
    )
