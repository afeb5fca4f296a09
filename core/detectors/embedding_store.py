"""Renaming and deleting an embedding, which the GRUs that were trained on it still read."""

import shutil

from ..embeddings import BUILTIN
from ..embeddings.catalogue import PUBLISHED, converted, embedding_folder
from ..errors import HatelensError, as_user_error, choose, listed
from ..workspace.files import safe_name
from ..workspace.folders import Workspace
from .store import list_models, revise_card


def rename_embedding(name: str, new: str, workspace: Workspace) -> str:
    new = safe_name(new.replace(".", "-"), "word embedding")
    if name in PUBLISHED:
        raise HatelensError(f"{name} is a published embedding, and keeps its name.")
    if new in (*converted(workspace), *PUBLISHED):
        raise HatelensError(f"An embedding called '{new}' exists. Choose another name.")
    _require_own(name, workspace)
    with workspace.lock(name), as_user_error(f"Cannot rename {name}", OSError):
        embedding_folder(name, workspace).rename(embedding_folder(new, workspace))
    for model in _readers(name, workspace):
        revise_card(model, workspace, lambda card: card.with_recipe(embedding=new))
    return new


def delete_embedding(name: str, workspace: Workspace) -> None:
    _require_own(name, workspace)
    if models := _readers(name, workspace):
        raise HatelensError(
            f"These models cannot work without {name}: {listed(models)}. Delete them first."
        )
    with workspace.lock(name), as_user_error(f"Cannot delete {name}", OSError):
        shutil.rmtree(embedding_folder(name, workspace))


def _require_own(name: str, workspace: Workspace) -> None:
    choose(dict.fromkeys(converted(workspace)), name, "embedding")
    if name == BUILTIN:
        raise HatelensError(f"'{name}' ships with hatelens, and cannot be deleted or renamed.")
    if name in PUBLISHED:
        workspace.require_owner(f"delete {name}")


def _readers(name: str, workspace: Workspace) -> list[str]:
    grus = (card for card in list_models(workspace) if card.recipe.kind == "gru")
    return [card.name for card in grus if card.recipe.embedding == name]
