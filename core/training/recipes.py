"""Checking a recipe, and naming it by its content."""

from typing import Any

from ..bias.methods import METHODS
from ..bias.wordlists import load_word_list
from ..datasets.dataset import Dataset
from ..detectors.card import Card, Recipe
from ..detectors.kinds import KINDS
from ..detectors.store import model_file, read_whole_card
from ..embeddings.catalogue import load_embedding
from ..errors import HatelensError, as_user_error, choose, listed
from ..progress import Progress, silent
from ..workspace.files import checksum
from ..workspace.folders import Workspace
from .remedies import REMEDIES

TRAINING = 5  # raise this when a change to training outdates cached checkpoints and study cells


def make_recipe(kind: str, **options: Any) -> Recipe:
    """A checked recipe. An option that the kind would ignore is an error."""
    allowed = ("seed", *choose(KINDS, kind, "kind of model").options)
    given = {name: value for name, value in options.items() if value is not None}
    if strangers := set(given) - set(allowed):
        raise HatelensError(
            f"{kind} takes no {listed(sorted(strangers))}. It takes: {listed(allowed)}."
        )
    if "debias" in given:
        methods = {name: name for name in METHODS}
        given["debias"] = choose(methods, str(given["debias"]), "debiasing method")
    if given.get("remedy") == "none":
        given = {name: value for name, value in given.items() if name not in ("remedy", "by")}
    if "remedy" in given:
        given["remedy"] = choose({r: r for r in REMEDIES}, str(given["remedy"]), "remedy")
    with as_user_error("The model's settings have a fault", ValueError):
        return Recipe(kind=kind.lower(), **given)


def recipe_content(recipe: Recipe, workspace: Workspace, progress: Progress = silent) -> str:
    """The recipe, with checksums in place of the names of its embedding, words and models."""
    options = KINDS[recipe.kind].options
    named = {"embedding", "bias", "encoder", "start", "teacher"}
    parts = [str(TRAINING), recipe.model_dump_json(exclude=named)]
    if "encoder" in options:
        from ..detectors.networks.encoder import revision_of

        parts.append(revision_of(recipe.encoder, workspace))
    if "embedding" in options:
        parts.append(load_embedding(recipe.embedding, progress, workspace=workspace).store.checksum)
    if recipe.debias != "none":
        parts.append(load_word_list(recipe.bias, workspace).model_dump_json(exclude_defaults=True))
    for role, name in {"start": recipe.start, "teacher": recipe.teacher}.items():
        if name:
            parts.append(f"{role} {checksum(model_file(name, workspace))}")
    return " ".join(parts)


def data_content(recipe: Recipe, dataset: Dataset) -> list[str]:
    """Checksums of all in the data that decides the model. A remedy reads its groups too."""
    if recipe.remedy:
        return [dataset.training_checksum, dataset.whole_checksum]
    return [dataset.training_checksum]


def source_cards(recipe: Recipe, workspace: Workspace) -> list[Card]:
    """The cards of the model that the recipe goes on from, and of its teacher."""
    return [read_whole_card(model_file(name, workspace)) for name in recipe.sources]
