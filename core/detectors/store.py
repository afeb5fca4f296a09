"""Saved models. Each is one safetensors file, its card in the header, so none can run code."""

import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file

from ..errors import HatelensError, as_user_error, listed
from ..workspace.files import ASSETS, atomic_write, safe_name
from ..workspace.folders import Workspace, default_workspace
from .card import FORMAT, Card, Trained, Weights
from .kinds import KINDS

SUFFIX = ".safetensors"
HUB = "hf:"
FINGERPRINTS = ("seen", "validated")  # fields of the card that are stored as tensors


def _files(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob(f"*{SUFFIX}"))}


@cache
def shipped_models() -> dict[str, Path]:
    files = _files(ASSETS / "models")
    return {name: files[name] for name in [*KINDS, *files] if name in files}


def model_title(name: str) -> str:
    """A shipped model's name in words. Any other model has the name that its maker gave it."""
    if name not in shipped_models():
        return name.removeprefix(HUB)
    if name in KINDS:
        return KINDS[name].label
    kind, bias, method = name.split("-")
    return f"{KINDS[kind].label} ({method} {bias} debiasing)"


def model_file(name: str, workspace: Workspace) -> Path:
    files = shipped_models() | _files(workspace.folder("models"))
    if name.lower() not in files:
        raise HatelensError(
            f"There is no model '{name}'. Choose from: {listed(files, 30)}; "
            f"or give {HUB}REPOSITORY for a Hugging Face classifier."
        )
    return files[name.lower()]


def read_card(path: Path) -> Card:
    with as_user_error(
        f"{path.name} is not a hatelens model",
        SafetensorError,
        OSError,
        ValueError,
        KeyError,
        TypeError,
    ):
        with safe_open(path, "numpy") as file:
            fields = json.loads(file.metadata()["card"])
        if fields["format"] > FORMAT:
            raise HatelensError(f"{path.name} was saved by a newer hatelens. Upgrade to open it.")
        return Card.model_validate(fields)


def list_models(workspace: Workspace | None = None) -> list[Card]:
    """Shipped models, then saved ones. A damaged file says so when it is asked for by name.

    >>> [card.name for card in list_models()]
    """
    workspace, cards = workspace or default_workspace(), []
    for name, path in (shipped_models() | _files(workspace.folder("models"))).items():
        with suppress(HatelensError):
            cards.append(read_card(path).model_copy(update={"name": name}))
    return cards


def read_whole_card(path: Path) -> Card:
    """The card under its file's name, with its fingerprints."""
    card = read_card(path)
    with safe_open(path, "numpy") as file:
        names = set(FINGERPRINTS) & set(file.keys())
        fingerprints = {name: frozenset(file.get_tensor(name).tolist()) for name in names}
    return card.model_copy(update={"name": path.stem, **fingerprints})


def read_weights(path: Path) -> Weights:
    return {name: array for name, array in load_file(path).items() if name not in FINGERPRINTS}


def read_model(name: str, workspace: Workspace) -> Trained:
    path = model_file(name, workspace)
    return read_whole_card(path), read_weights(path)


def saved_file(name: str, workspace: Workspace) -> Path:
    return workspace.folder("models") / f"{name.lower()}{SUFFIX}"


def new_file(name: str, workspace: Workspace, overwrite: bool = False) -> Path:
    """Where a model of this name would be saved, if the name may be used."""
    path = _free_file(name, workspace, overwrite)
    workspace.require_room(path)
    return path


def _free_file(name: str, workspace: Workspace, overwrite: bool = False) -> Path:
    if safe_name(name, "model") in shipped_models():
        raise HatelensError(f"'{name}' is a shipped model. Choose another name.")
    path = saved_file(name, workspace)
    if path.exists() and not overwrite:
        raise HatelensError(
            f"A model called '{name}' exists. Choose another name, or delete that one."
        )
    return path


def save_model(card: Card, weights: Weights, workspace: Workspace, overwrite: bool = False) -> None:
    tensors = weights | {
        name: np.array(sorted(getattr(card, name)), np.uint32) for name in FINGERPRINTS
    }
    with (
        workspace.lock("models"),
        atomic_write(new_file(card.name, workspace, overwrite)) as scratch,
        as_user_error(f"Cannot save {card.name}", SafetensorError),
    ):
        save_file(tensors, scratch, {"card": card.model_dump_json()})


def save_with_threshold(
    model: str, threshold: float, name: str, workspace: Workspace, overwrite: bool = False
) -> None:
    """A copy of the model that flags from `threshold` up."""
    if model.startswith(HUB):
        raise HatelensError("A hub model cannot be saved. Pass --threshold wherever you use it.")
    card, weights = read_model(model, workspace)
    changes = {"name": safe_name(name, "model"), "threshold": threshold}
    save_model(card.model_copy(update=changes), weights, workspace, overwrite)


def export_model(name: str, target: Path, workspace: Workspace, overwrite: bool = False) -> None:
    if target.exists() and not overwrite:
        raise HatelensError(f"{target} exists. Choose another file, or pass --overwrite.")
    source = model_file(name, workspace)
    with atomic_write(target) as scratch:
        shutil.copyfile(source, scratch)


def import_model(
    source: Path, workspace: Workspace, name: str | None = None, overwrite: bool = False
) -> str:
    card = read_card(workspace.readable(source))
    with (
        workspace.lock("models"),
        atomic_write(target := new_file(name or card.name, workspace, overwrite)) as scratch,
    ):
        shutil.copyfile(source, scratch)
    return target.stem


def delete_model(name: str, workspace: Workspace) -> None:
    _own_file(name, workspace).unlink()


def rename_model(name: str, new: str, workspace: Workspace) -> str:
    source = _own_file(name, workspace)
    with workspace.lock("models"), as_user_error(f"Cannot rename {name}", OSError):
        target = source.rename(_free_file(new, workspace))
    revise_card(target.stem, workspace, lambda card: card)  # an export has its name inside it
    return target.stem


def revise_card(name: str, workspace: Workspace, change: Callable[[Card], Card]) -> None:
    card, weights = read_model(name, workspace)
    save_model(change(card), weights, workspace, overwrite=True)


def _own_file(name: str, workspace: Workspace) -> Path:
    if name.lower() in shipped_models():
        raise HatelensError(f"'{name}' ships with hatelens, and cannot be deleted or renamed.")
    return model_file(name, workspace)
