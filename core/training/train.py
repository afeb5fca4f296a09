"""From a recipe and a data set to a saved detector."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from ..bias.wordlists import WordList, load_word_list, save_word_list
from ..datasets.dataset import Data, Dataset, as_dataset
from ..datasets.groups import NAMED, grouped
from ..datasets.splits import held_out
from ..detectors.card import Card, Recipe, Trained
from ..detectors.loading import load_detector
from ..detectors.protocol import Detector
from ..detectors.store import new_file, read_model, save_model
from ..errors import HatelensError
from ..progress import Progress, silent
from ..text.language import is_english
from ..text.words import fingerprint, split_words
from ..workspace.folders import Workspace, default_workspace
from .augment import draw
from .distillation import taught
from .effects import teach_effects
from .gru import train_gru
from .head import train_head
from .recipes import data_content, make_recipe, recipe_content, source_cards
from .remedies import REMEDIES
from .run import TrainingRun
from .space import train_semi_ssm, train_space, train_ssm
from .svm import train_svm

FEWEST_VALIDATING = 20  # posts of each class; or half of those that a smaller split has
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
    recipe: Recipe,
    dataset: Dataset,
    name: str,
    workspace: Workspace,
    progress: Progress = silent,
    effects: bool = False,
) -> Trained:
    """With `effects`, a fine-tuned model gets its effect head, which scoring does not need."""
    train, sources = dataset.split("train"), source_cards(recipe, workspace)
    if min(train["label"].nunique(), dataset.split("validation")["label"].nunique()) < 2:
        raise HatelensError(
            f"{dataset.name} has too few posts of one class: training and validation each need "
            "both hate and non-hate. Add posts, or check which labels mean hate."
        )
    validation = validation_posts(dataset, sources)
    validated = frozenset(map(fingerprint, validation["text"]))
    learned = frozenset(map(fingerprint, train["text"]))
    inherited = frozenset().union(*(source.learned(dataset.checksum) for source in sources))
    if recipe.remedy:
        recipe, train, validation = _remedied(recipe, dataset, validation, workspace)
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
        english=_is_english(validation["text"]),
        seen=learned.union(validated, *(source.seen for source in sources)),
        validated=validated.union(*(source.validated for source in sources)) - learned - inherited,
    )
    inputs: list[object] = [recipe_content(recipe, workspace, progress), dataset.protocol]
    inputs += data_content(recipe, dataset)
    if "share" in train and not (recipe.fine_tuned or recipe.kind == "gru"):
        train = draw(train, recipe.seed)  # these read their posts once; those two, each epoch
    if recipe.teacher:
        train = taught(train, dataset, recipe.teacher, workspace, progress)
    torch.manual_seed(recipe.seed)
    run = TrainingRun(train, validation, workspace, progress, inputs)
    card, weights = TRAINERS[recipe.kind](card, run)
    if effects and recipe.fine_tuned:
        earlier = read_model(recipe.start, workspace)[1] if recipe.start else {}
        weights = teach_effects(card, weights, run, earlier)
    for checkpoint in run.checkpoints:
        checkpoint.discard()
    return card, weights


def _remedied(
    recipe: Recipe, dataset: Dataset, validation: pd.DataFrame, workspace: Workspace
) -> tuple[Recipe, pd.DataFrame, pd.DataFrame]:
    """The recipe with its grouping named, and the training and validation posts under its remedy.

    Validation posts get its weights too, so that the epoch that is kept is the remedy's best.
    """
    remedy, train = REMEDIES[str(recipe.remedy)], dataset.split("train")
    if not remedy.needs_groups:
        remedied = remedy.apply(train, pd.Series("", train.index), recipe.seed)
        if len(remedied) == len(train):
            raise HatelensError(f"No training post of {dataset.name} names a group to swap.")
        return recipe.model_copy(update={"by": None}), remedied, validation
    by = recipe.by or dataset.groupings[0]
    if not recipe.by and grouped(train, by, workspace).nunique() < 2:
        by = NAMED  # some sets give their groups for the test posts alone
    groups, checking = (grouped(posts, by, workspace) for posts in (train, validation))
    if groups.nunique() < 2:
        raise HatelensError(
            f"By {by}, the training posts are all in one group. Choose other groups (--by)."
        )
    return (
        recipe.model_copy(update={"by": by}),
        remedy.apply(train, groups, recipe.seed),
        remedy.apply(validation, checking, recipe.seed),
    )


def _is_english(texts: pd.Series) -> bool:
    sample = texts.sample(min(len(texts), 300), random_state=0)
    return bool(sample.map(lambda text: is_english(split_words(text))).mean() >= 0.95)


def validation_posts(dataset: Dataset, sources: Sequence[Card]) -> pd.DataFrame:
    """The validation split, less what any model that the new one is made from has learned."""
    posts = dataset.split("validation")
    fewest = np.minimum(FEWEST_VALIDATING, np.bincount(posts["label"], minlength=2) / 2)
    for card in sources:
        posts = held_out(posts, card.learned(dataset.checksum))
        if (np.bincount(posts["label"], minlength=2) < fewest).any():
            raise HatelensError(
                f"{card.name} has already learned from most validation posts of {dataset.name}, "
                "and too few are left to calibrate on. Use other data, or start afresh."
            )
    return posts.reset_index(drop=True)


def train(
    kind: str,
    dataset: Data,
    name: str,
    *,
    overwrite: bool = False,
    progress: Progress = silent,
    workspace: Workspace | None = None,
    **options: Any,
) -> Detector:
    """Train a model, save it under `name`, and give it back as it was saved.

    `options` are fields of `Recipe`, such as `embedding`, `debias`, `remedy` and `seed`. A `bias`
    that is given as a dict is saved among your word lists.

    >>> train("gru", posts, "mine", units=16, epochs=1, remedy="reweigh", overwrite=True)
    """
    workspace = workspace or default_workspace()
    dataset = as_dataset(dataset, workspace)
    if isinstance(options.get("bias"), Mapping | WordList):
        words = load_word_list(options["bias"])
        called = f"list-{zlib.crc32(words.model_dump_json().encode()):08x}"
        options["bias"] = save_word_list(words, called, workspace, overwrite=True)
    recipe = make_recipe(kind, **options)
    name = new_file(name, workspace, overwrite).stem
    card, weights = fit_model(recipe, dataset, name, workspace, progress, effects=True)
    save_model(card, weights, workspace, overwrite)
    progress("Compiling", 0, 1)
    return load_detector(name, workspace=workspace)
