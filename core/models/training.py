"""From a recipe and a data set to a saved detector."""

from pathlib import Path
from typing import Any

from ..bias.wordlists import load_word_list
from ..datasets.augment import draw
from ..datasets.dataset import Dataset
from ..errors import HatelensError, blaming, choose, listed
from ..progress import Progress, silent
from ..text import fingerprint
from .detector import Detector
from .kinds import KINDS
from .recipe import Card, Recipe, Trained
from .store import new_file, restore, save_model


def make_recipe(kind: str, **options: Any) -> Recipe:
    """A checked recipe. An option that the kind would ignore is an error."""
    allowed = ("seed", *choose(KINDS, kind, "kind of model").options)
    given = {name: value for name, value in options.items() if value is not None}
    if strangers := set(given) - set(allowed):
        raise HatelensError(
            f"{kind} takes no {listed(sorted(strangers))}. It takes: {listed(allowed)}."
        )
    with blaming("The model's settings have a fault", ValueError):
        return Recipe(kind=kind.lower(), **given)


def fit_model(recipe: Recipe, dataset: Dataset, name: str, progress: Progress = silent) -> Trained:
    import torch

    train, validation = dataset.split("train"), dataset.split("validation")
    if min(train["label"].nunique(), validation["label"].nunique()) < 2:
        raise HatelensError(
            f"{dataset.name} has too few posts of one class: training and validation each need "
            "both hate and non-hate. Add posts, or check which labels mean hate."
        )
    words = None if recipe.debias == "none" else load_word_list(recipe.bias)
    card = Card(
        name=name,
        recipe=recipe.model_copy(
            update={"bias": Path(recipe.bias).stem.lower() if words else "gender"}
        ),
        word_list=words,
        positive=dataset.positive,
        dataset=dataset.name,
        protocol=dataset.protocol,
        data_checksum=dataset.checksum,
        seen=frozenset(map(fingerprint, [*train["text"], *validation["text"]])),
    )
    if "share" in train and not (recipe.fine_tuned or recipe.kind == "gru"):
        train = draw(train, recipe.seed)  # these read their posts once; those two, each epoch
    torch.manual_seed(recipe.seed)
    kind = KINDS[recipe.kind]
    return kind.function(kind.train)(card, train, validation, progress)


def train(
    kind: str,
    dataset: Dataset,
    name: str,
    *,
    overwrite: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> Detector:
    """Train a model, save it under `name`, and give it back as it was saved.

    `options` are fields of `Recipe`, such as `embedding`, `debias`, `encoder` and `seed`.
    """
    recipe = make_recipe(kind, **options)
    card, weights = fit_model(recipe, dataset, new_file(name, overwrite).stem, progress)
    save_model(card, weights, overwrite)
    return restore(card, weights)
