"""One training loop for every network, and calibration."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from ..datasets.augment import draw
from ..errors import blaming
from ..home import own, replacing, trim
from ..progress import Progress
from ..text import split_words
from .calibration import platt
from .network import Network, post_logits
from .rationales import word_marks
from .recipe import Card
from .runtime import device
from .windows import Batch, Windows, combine

QUIET_WEIGHT = 0.02
MAX_CHECKPOINT_BYTES = 8 << 30


@dataclass(frozen=True)
class Examples:
    windows: Windows
    labels: np.ndarray
    weights: np.ndarray
    marks: np.ndarray | None = None  # for each word, how much of the score it should carry


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float  # for the encoder, or whatever else is not a Space Model's head
    budget: int = 1536  # tokens in a batch
    head_rate: float | None = None  # for anchors, scale and constant
    anneal: bool = False  # warm up, decay, keep the last epoch; else keep the best and stop early
    decay: float = 0.0


def examples(windows: Windows, posts: pd.DataFrame, marks: np.ndarray | None = None) -> Examples:
    """Posts weighted so that the two classes count equally."""
    labels = posts["label"].to_numpy()
    trust = posts["trust"].to_numpy() if "trust" in posts else np.ones(len(posts))
    totals = np.bincount(labels, trust, 2).clip(min=1e-9)
    return Examples(windows, labels, trust * trust.sum() / (2 * totals[labels]), marks)


def read_examples(network: Network, posts: pd.DataFrame, marked: bool = False) -> Examples:
    words = [split_words(text) for text in posts["text"]]
    return examples(network.read(words), posts, word_marks(posts, words) if marked else None)


def epochs_of(
    network: Network, posts: pd.DataFrame, seed: int, marked: bool = False
) -> Examples | Callable[[int], Examples]:
    """Each epoch's examples. Posts with a `share` are drawn and augmented afresh each time."""
    if "share" not in posts:
        return read_examples(network, posts, marked)
    return lambda epoch: read_examples(network, draw(posts, seed, epoch), marked)


def fit(
    network: Network,
    card: Card,
    training: Examples | Callable[[int], Examples],
    validation: Examples,
    schedule: Schedule,
    progress: Progress,
) -> float:
    """Train and calibrate in place, and give the validation loss. A stopped run resumes."""
    network.to(device()).eval()
    trained = {name: p for name, p in network.named_parameters() if p.requires_grad}
    rates = [schedule.rate, schedule.head_rate or schedule.rate]
    groups = [[p for name, p in trained.items() if ("." in name) == body] for body in (True, False)]
    optimiser = torch.optim.AdamW(
        [
            {"params": g, "weight_decay": d}
            for g, d in zip(groups, (schedule.decay, 0), strict=True)
        ],
        fused=True,
    )
    checkpoint = _checkpoint(card, schedule)
    state: dict = {"losses": []}
    with suppress(Exception):  # there is none, or it is damaged in any of many ways
        state = torch.load(checkpoint, weights_only=True)
    if state["losses"]:
        network.load_state_dict(state["last"], strict=False)
        optimiser.load_state_dict(state["optimiser"])

    losses: list[float] = state["losses"]
    while len(losses) < schedule.epochs and (schedule.anneal or not _stalled(losses)):
        epoch, seen = len(losses), 0
        data = training(epoch) if callable(training) else training
        random = np.random.default_rng([card.recipe.seed, epoch])
        torch.manual_seed(int(random.integers(2**31)))
        # Batches of short posts hold more of them; one divisor for all keeps posts equal.
        usual = min(len(data.labels), schedule.budget * len(data.labels) / len(data.windows.ids))
        network.train()
        for batch in data.windows.batches(schedule.budget, random):
            seen += len(batch.rows)
            done = epoch + seen / len(data.windows.post)
            factor = _annealing(done / schedule.epochs) if schedule.anneal else 1.0
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * factor
            wrong, unclear = _losses(network, batch, data)
            ((wrong.sum() + unclear) / usual + network.penalty()).backward()
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            progress("Training", done, schedule.epochs, loss=wrong.mean().item())

        losses.append(_validation_loss(network.eval(), validation))
        progress("Training", epoch + 1, schedule.epochs, validation_loss=losses[-1])
        state["last"] = {name: p.detach().clone() for name, p in trained.items()}
        if schedule.anneal or losses[-1] == min(losses):
            state["best"], state["loss"] = state["last"], losses[-1]
        with (
            replacing(checkpoint) as scratch,
            blaming("Cannot save a checkpoint (is the disk full?)", RuntimeError),
        ):
            torch.save(state | {"optimiser": optimiser.state_dict()}, scratch)

    network.load_state_dict(state["best"], strict=False)
    calibrate(network.eval(), validation)
    checkpoint.unlink(missing_ok=True)
    return state["loss"]


def calibrate(network: Network, validation: Examples, keep_verdicts: bool = False) -> None:
    """Platt scaling through `scale` and `constant` alone, so contributions still add up."""
    a, b = platt(post_logits(network, validation.windows), validation.labels, keep_verdicts)
    network.scale.data *= a
    network.constant.data = a * network.constant.data + b


def _losses(network: Network, batch: Batch, data: Examples) -> tuple[Tensor, Tensor | float]:
    """Each post's cross-entropy, and a loss for token scores that would explain badly."""
    score, tokens = network.score(batch)
    owners = data.windows.post[batch.rows]
    logits, posts = combine(network.scale * score + network.constant, owners)[0], np.unique(owners)
    labels, weights = (logits.new_tensor(column[posts]) for column in (data.labels, data.weights))
    wrong = cross_entropy(logits, labels, weights, reduction="none")
    if tokens is None or data.marks is None:
        return wrong, 0.0
    marks = tokens.new_tensor(data.marks[batch.word]) * batch.content
    misplaced = -(marks * tokens.masked_fill(~batch.content, -1e4).log_softmax(1)).sum()
    # A word that means nothing either way should score nothing.
    restless = ((tokens.abs() * batch.content).sum(1) / batch.content.sum(1).clamp(min=1)).sum()
    return wrong, misplaced + QUIET_WEIGHT * restless


def _validation_loss(network: Network, data: Examples) -> float:
    margins = post_logits(network, data.windows) * (2 * data.labels - 1)
    return float(np.average(np.logaddexp(0, -margins), weights=data.weights))


def _annealing(done: float, warm_up: float = 0.06) -> float:
    return max(0.02, min(done / warm_up, (1 - done) / (1 - warm_up)))


def _stalled(losses: list[float], patience: int = 2) -> bool:
    return bool(losses) and len(losses) - 1 - int(np.argmin(losses)) >= patience


def _checkpoint(card: Card, schedule: Schedule) -> Path:
    key = hashlib.sha256(f"{card.model_dump_json()} {schedule}".encode()).hexdigest()
    trim(own("cache", "checkpoints"), MAX_CHECKPOINT_BYTES)
    return own("cache", "checkpoints") / f"{key[:32]}.pt"
