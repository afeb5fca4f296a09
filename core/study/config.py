"""A study's file: which models to train, on which embeddings and data."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from ..bias.defaults import PROTOCOLS
from ..bias.methods import METHODS
from ..detectors.card import Recipe
from ..detectors.kinds import KINDS
from ..errors import HatelensError, as_user_error, choose, listed
from ..training.recipes import make_recipe
from ..workspace.files import ASSETS
from ..workspace.folders import Workspace
from ..workspace.text_files import read_settings

SHIPPED = {path.stem: path for path in sorted((ASSETS / "studies").glob("*.toml"))}
MAX_CELLS = 5000


def _list(value: Any) -> Any:
    """One value may stand for a list of one."""
    return value if isinstance(value, list) else [value]


Names = Annotated[list[str], BeforeValidator(_list), Field(min_length=1, max_length=100)]
# Left out of a study's record when empty, as in the records of the studies that came before them
MoreNames = Annotated[
    list[str], BeforeValidator(_list), Field(max_length=100, exclude_if=lambda names: not names)
]
FILES = ("datasets", "test_on", "embeddings", "biases")  # the keys that may name files


@dataclass(frozen=True)
class GridModel:
    """One model of the grid. `variant` is `none`, a bias and its method, or a remedy."""

    label: str
    variant: str
    recipe: Recipe


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    title: str = "A study"
    datasets: Names
    embeddings: Names = ["builtin"]
    biases: Names = ["gender"]
    methods: Names = ["none"]
    remedies: MoreNames = []
    # The share of hate at which models are audited; with remedies, by default the baseline's
    recall: float | None = Field(None, gt=0, le=1, exclude_if=lambda share: share is None)
    test_on: MoreNames = []  # more data sets, on which the models are only tested
    pretrained: MoreNames = []  # shipped, saved or `hf:` models, which are only tested
    seeds: Annotated[list[int], BeforeValidator(_list)] = Field([0], min_length=1, max_length=100)
    # A label: `kind`, and `train` options
    models: dict[str, dict[str, Any]] = Field({"gru": {}}, min_length=1, max_length=100)
    encoders: Names = [""]  # each model that takes an encoder runs on each of these
    exceptions: list[dict[str, dict[str, Any]]] = []  # `where` a recipe has these, `use` those
    protocol: str = "default"
    splits: str | None = None  # publisher, sun or fahim; by default, the protocol's
    positive: str | None = None
    by: list[str] = []  # groupings to audit, of which remedies get the first; or each set's own
    text_column: str | None = None
    label_column: str | None = None
    hate_labels: list[str] = []
    label_threshold: float | None = Field(None, exclude_if=lambda share: share is None)
    quote_posts: bool = True  # if not, results name posts by id
    published: list[dict[str, str | float]] = []  # a paper's figures, to set beside ours

    @field_validator(*FILES)
    @classmethod
    def _distinct(cls, sources: list[str], field: ValidationInfo) -> list[str]:
        """Tables call a file by its name alone, so two of one name would be taken for one."""
        paths = [Path(source.lower()) for source in sources]
        names = [path.stem if field.field_name == "biases" else path.name for path in paths]
        if twice := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"{listed(twice)} stands twice; give each file a name of its own")
        return sources

    @property
    def wald(self) -> bool:
        return choose(PROTOCOLS, self.protocol, "protocol")

    @property
    def split_protocol(self) -> str:
        return (self.splits or ("sun" if self.wald else "publisher")).lower()

    def others(self, dataset: str) -> list[str]:
        """Where else the models that learned from this data set are tested."""
        own = Path(dataset).name.lower()
        return [name for name in self.test_on if Path(name).name.lower() != own]

    def grid(self) -> list[GridModel]:
        """Variants always come with the original, which they are compared with."""
        methods = [choose({m: m for m in METHODS}, m, "debiasing method") for m in self.methods]
        variants: list[dict[str, str]] = [{}] + [
            {"bias": bias, "debias": method}
            for bias, method in product(self.biases, methods)
            if method != "none"
        ]
        by = {"by": self.by[0]} if self.by else {}
        variants += [{"remedy": remedy} | by for remedy in self.remedies]
        axes = (self.models, self.encoders, self.embeddings, variants, self.seeds)
        if (size := len(self.datasets) * prod(map(len, axes))) > MAX_CELLS:
            raise HatelensError(f"The study has {size:,} cells, and the limit is {MAX_CELLS:,}.")
        found: dict[tuple[str, str], GridModel] = {}
        for label, encoder, embedding, variant, seed in product(*axes):
            given = {"kind": label} | {key.lower(): v for key, v in self.models[label].items()}
            takes = choose(KINDS, str(given["kind"]), "kind of model").options
            offered = {"encoder": encoder, "embedding": embedding, **variant}
            settings = {key: value for key, value in offered.items() if value and key in takes}
            settings |= {"seed": seed} | given
            fine_tuned = given["kind"] == "space" and not given.get("frozen")
            if fine_tuned and "debias" in variant:  # it cannot be debiased
                settings = {key: value for key, value in settings.items() if key not in variant}
            for rule in self.exceptions:
                if rule.get("where", {}).items() <= settings.items():
                    settings |= rule.get("use", {})
            recipe = make_recipe(**settings)
            model = GridModel(label, _variant(recipe), recipe)
            found.setdefault((label, recipe.model_dump_json()), model)
        return list(found.values())


def _variant(recipe: Recipe) -> str:
    debiasing = recipe.debias != "none" and f"{Path(recipe.bias).stem.lower()}-{recipe.debias}"
    return "+".join(name for name in (debiasing, recipe.remedy) if name) or "none"


def load_config(source: str | Path | Mapping[str, Any], workspace: Workspace) -> Config:
    """A dict, a shipped study by name, or a TOML file, beside which its files are looked for."""
    if isinstance(source, Mapping):
        with as_user_error("The study has a fault", ValueError):
            return Config.model_validate(source)
    path = (
        workspace.readable(source) if Path(source).suffix else choose(SHIPPED, str(source), "study")
    )
    config = read_settings(path, Config)

    def placed(name: str) -> str:
        files = (folder / Path(name).expanduser() for folder in (path.parent, Path()))
        return next(
            (str(file.absolute()) for file in files if Path(name).suffix and file.is_file()), name
        )

    lists = {key: getattr(config, key) for key in FILES}
    return config.model_copy(update={key: list(map(placed, names)) for key, names in lists.items()})


def require_cells(config: Config, workspace: Workspace) -> None:
    size, most = len(config.grid()) * len(config.datasets), workspace.quotas.study_cells
    if size > most:
        raise HatelensError(f"This would train {size:,} models, and you may train {most:,}.")
