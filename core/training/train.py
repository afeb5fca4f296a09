"""From a recipe and a data set to a saved detector."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import torch

from ..bias.wordlists import load_word_list
from ..datasets.dataset import Dataset
from ..datasets.splits import held_out
from ..detectors.card import Card, Recipe, Trained
from ..detectors.loading import load_detector
from ..detectors.protocol import Detector
from ..detectors.store import new_file, save_model
from ..errors import HatelensError
from ..progress import Progress, silent
from ..text.words import fingerprint
from ..workspace.folders import Workspace, default_workspace
from .augment import draw
from .gru import train_gru
from .head import train_head
from .recipes import make_recipe, recipe_content, start_card
from .run import TrainingRun
from .space import train_semi_ssm, train_space, train_ssm
from .svm import train_svm

TRAINERS: dict[str, Callable[[Card, TrainingRun], Trained]] = {
    "space": train_space,
    "gru": train_gru,
    "ssm": train_ssm,
    "semi-ssm": train_semi_ssm,
    "svm": train_svm,
    "transfer": train_head,
    "zero-shot": train_head,
}


def fit_model(
    recipe: Recipe, dataset: Dataset, name: str, workspace: Workspace, progress: Progress = silent
) -> Trained:
    train, start = dataset.split("train"), start_card(recipe, workspace)
    if min(train["label"].nunique(), dataset.split("validation")["label"].nunique()) < 2:
        raise HatelensError(
            f"{dataset.name} has too few posts of one class: training and validation each need "
            "both hate and non-hate. Add posts, or check which labels mean hate."
        )
    validation = validation_posts(dataset, [start] if start else [])
    validated = frozenset(map(fingerprint, validation["text"]))
    learned = frozenset(map(fingerprint, train["text"]))
    words = None if recipe.debias == "none" else load_word_list(recipe.bias, workspace)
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
        seen=learned | validated | (start.seen if start else frozenset()),
        validated=(validated | (start.validated if start else frozenset())) - learned,
    )
    inputs: list[object] = [recipe_content(recipe, workspace, progress), dataset.protocol]
    inputs.append(dataset.training_checksum)
    if "share" in train and not (recipe.fine_tuned or recipe.kind == "gru"):
        train = draw(train, recipe.seed)  # these read their posts once; those two, each epoch
    torch.manual_seed(recipe.seed)
    return TRAINERS[recipe.kind](card, TrainingRun(train, validation, workspace, progress, inputs))


def validation_posts(dataset: Dataset, sources: Sequence[Card]) -> pd.DataFrame:
    """The validation split, less what any model that the new one is made from has learned."""
    posts = dataset.split("validation")
    for card in sources:
        posts = held_out(posts, card.learned(dataset.checksum))
        if posts["label"].nunique() < 2:
            raise HatelensError(
                f"{card.name} has already learned from the validation posts of {dataset.name}, "
                "so they cannot check a model made from it. Use other data, or start afresh."
            )
    return posts.reset_index(drop=True)


def train(
    kind: str,
    dataset: Dataset,
    name: str,
    *,
    overwrite: bool = False,
    progress: Progress = silent,
    workspace: Workspace | None = None,
    **options: Any,
) -> Detector:
    """Train a model, save it under `name`, and give it back as it was saved.

    `options` are fields of `Recipe`, such as `embedding`, `debias`, `encoder` and `seed`.
    """
    workspace, recipe = workspace or default_workspace(), make_recipe(kind, **options)
    name = new_file(name, workspace, overwrite).stem
    save_model(*fit_model(recipe, dataset, name, workspace, progress), workspace, overwrite)
    progress("Compiling", 0, 1)
    return load_detector(name, workspace=workspace)
