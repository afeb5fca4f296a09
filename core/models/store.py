"""Saved models. Each is one safetensors file, its card in the header, so none can run code."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save_file

from ..errors import HatelensError, blaming, choose, listed
from ..home import ASSETS, existing, lock, own, replacing, safe_name
from .detector import Detector
from .kinds import KINDS
from .recipe import FORMAT, Card, Trained, Weights

SUFFIX = ".safetensors"
HUB = "hf:"
SEEN = "seen"  # a fingerprint of each training post, so that none is ever scored as a test


def _files(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob(f"*{SUFFIX}"))}


def shipped() -> dict[str, Path]:
    files = _files(ASSETS / "models")
    return {name: files[name] for name in [*KINDS, *files] if name in files}


def model_file(name: str) -> Path:
    files = shipped() | _files(own("models"))
    if name.lower() not in files:
        raise HatelensError(
            f"There is no model '{name}'. Choose from: {listed(files, 30)}; "
            f"or give {HUB}REPOSITORY for a Hugging Face classifier."
        )
    return files[name.lower()]


def read_card(path: Path) -> Card:
    with blaming(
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


def list_models() -> list[Card]:
    """Shipped models, then saved ones. A damaged file says so when it is asked for by name."""
    cards = []
    for name, path in (shipped() | _files(own("models"))).items():
        with suppress(HatelensError):
            cards.append(read_card(path).model_copy(update={"name": name}))
    return cards


def read_model(name: str) -> Trained:
    path = model_file(name)
    card, weights = read_card(path), load_file(path)
    seen = frozenset(weights.pop(SEEN, np.empty(0)).tolist())
    return card.model_copy(update={"name": path.stem, "seen": seen}), weights


def restore(card: Card, weights: Weights) -> Detector:
    kind = choose(KINDS, card.recipe.kind, "kind of model")
    with blaming(f"The weights of {card.name} do not fit its card", KeyError, RuntimeError):
        return kind.function(kind.restore)(card, weights)


def load_detector(name: str = "space") -> Detector:
    """A shipped or saved model by name, or a Hugging Face classifier as `hf:REPOSITORY`."""
    if name.startswith(HUB):
        from .baselines import load_classifier

        return load_classifier(name.removeprefix(HUB))
    return restore(*read_model(name))


def new_file(name: str, overwrite: bool = False) -> Path:
    """Where a model of this name would be saved, if the name may be used."""
    if safe_name(name, "model") in shipped():
        raise HatelensError(f"'{name}' is a shipped model. Choose another name.")
    path = own("models") / f"{name.lower()}{SUFFIX}"
    if path.exists() and not overwrite:
        raise HatelensError(
            f"A model called '{name}' exists. Choose another name, or delete that one."
        )
    return path


def save_model(card: Card, weights: Weights, overwrite: bool = False) -> None:
    tensors = weights | {SEEN: np.array(sorted(card.seen), np.uint32)}
    with (
        lock("models"),
        replacing(new_file(card.name, overwrite)) as scratch,
        blaming(f"Cannot save {card.name}", SafetensorError),
    ):
        save_file(tensors, scratch, {"card": card.model_dump_json()})


def export_model(name: str, target: Path, overwrite: bool = False) -> None:
    if target.exists() and not overwrite:
        raise HatelensError(f"{target} exists. Choose another file, or pass --overwrite.")
    source = model_file(name)
    with replacing(target) as scratch:
        shutil.copyfile(source, scratch)


def import_model(source: Path, name: str | None = None, overwrite: bool = False) -> str:
    card = read_card(existing(source))
    with lock("models"), replacing(target := new_file(name or card.name, overwrite)) as scratch:
        shutil.copyfile(source, scratch)
    return target.stem


def delete_model(name: str) -> None:
    if name.lower() in shipped():
        raise HatelensError(f"'{name}' ships with hatelens, and cannot be deleted.")
    model_file(name).unlink()
