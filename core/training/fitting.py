"""One training loop for every network, and calibration."""

import ctypes
import platform
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from ..detectors.card import Card
from ..detectors.networks.network import Network, accelerate, to_inputs
from ..detectors.networks.runtime import TorchRuntime
from ..detectors.neural import post_logits
from ..detectors.windows import Batch, Windows, window_weights
from ..errors import as_user_error
from ..tables.labels import OFFENSIVE, binary
from ..text.words import split_words
from .augment import draw
from .calibration import platt
from .rationales import word_marks
from .remedies import CELL, PAIRING, remedy_columns, worst_cells_first
from .run import TrainingRun

QUIET_WEIGHT = 0.02


@dataclass(frozen=True)
class Examples:
    windows: Windows
    labels: np.ndarray
    weights: np.ndarray
    marks: np.ndarray | None = None  # for each word, how much of the score it should carry
    offensive: tuple[np.ndarray, np.ndarray] | None = None  # labels and weights for that space
    cells: np.ndarray | None = None  # for group DRO: each post's group and label, as a number
    pairs: np.ndarray | None = None  # a number that a post shares with its counterfactuals


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rate: float  # for the encoder, or whatever else is not a Space Model's head
    budget: int = 1536  # tokens in a batch
    head_rate: float | None = None  # for anchors, scale and constant
    anneal: bool = False  # warm up, decay, keep the last epoch; else keep the best and stop early
    decay: float = 0.0
    calibrate: bool = True


def examples(windows: Windows, posts: pd.DataFrame, marks: np.ndarray | None = None) -> Examples:
    """Posts weighted so that the two classes count equally."""
    labels = posts["label"].to_numpy()
    trust = posts["trust"].to_numpy() if "trust" in posts else np.ones(len(posts))
    remedy, cells, pairs = remedy_columns(posts)
    abusive = binary(posts["grade"], OFFENSIVE).to_numpy() if "grade" in posts else labels
    offensive = (
        _wanted(posts, "soft_offensive", abusive),
        _balanced(abusive, remedy * np.asarray(posts.get("offensive_trust", trust))),
    )
    wanted = _wanted(posts, "soft_label", labels)
    return Examples(
        windows, wanted, _balanced(labels, remedy * trust), marks, offensive, cells, pairs
    )


def _wanted(posts: pd.DataFrame, soft: str, labels: np.ndarray) -> np.ndarray:
    return np.where(posts[soft].isna(), labels, posts[soft]) if soft in posts else labels


def _balanced(labels: np.ndarray, trust: np.ndarray) -> np.ndarray:
    totals = np.bincount(labels, trust, 2).clip(min=1e-9)
    return trust * trust.sum() / (2 * totals[labels])


def read_examples(network: Network, posts: pd.DataFrame, marked: bool = False) -> Examples:
    words = [split_words(text) for text in posts["text"]]
    return examples(network.reader.read(words), posts, word_marks(posts, words) if marked else None)


def epochs_of(
    network: Network, run: TrainingRun, seed: int, marked: bool = False
) -> Examples | Callable[[int], Examples]:
    """Each epoch's examples, drawn afresh if the posts have a `share`."""
    if "share" not in run.train:
        return read_examples(network, run.train, marked)
    return lambda epoch: read_examples(network, draw(run.train, seed, epoch), marked)


def fit(
    network: Network,
    card: Card,
    training: Examples | Callable[[int], Examples],
    validation: Examples,
    schedule: Schedule,
    run: TrainingRun,
) -> float:
    """Train and calibrate in place, and give the validation loss. A stopped run resumes."""
    _keep_freed_memory()
    accelerate(network.eval())
    trained = {name: p for name, p in network.named_parameters() if p.requires_grad}
    rates = [schedule.rate, schedule.head_rate or schedule.rate]
    head = [name for name in trained if "." not in name.removeprefix("offensive.")]
    groups = [[p for name, p in trained.items() if name not in head], [trained[n] for n in head]]
    optimiser = torch.optim.AdamW(
        [
            {"params": g, "weight_decay": d}
            for g, d in zip(groups, (schedule.decay, 0), strict=True)
        ],
        fused=True,
    )
    trial = card.recipe.model_dump(include={"layer", "inter", "intra"})
    checkpoint = run.workspace.cache.entry("checkpoints", *run.inputs, trial, str(schedule))
    state: dict = {"losses": []}
    if CELL in run.train:
        state["cell losses"] = torch.zeros(run.train[CELL].nunique(dropna=False))
    with suppress(Exception):  # there is none, or it is damaged in any of many ways
        state = torch.load(checkpoint.use(), weights_only=True)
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
        for batch in data.windows.batches(schedule.budget, random, data.pairs):
            seen += len(batch.rows)
            done = epoch + seen / len(data.windows.post)
            factor = annealing(done / schedule.epochs) if schedule.anneal else 1.0
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * factor
            wrong, unclear = _losses(network, batch, data)
            if data.cells is not None:
                cells = data.cells[np.unique(data.windows.post[batch.rows])]
                wrong = wrong * _dro_factors(state["cell losses"], cells, wrong, usual)
            ((wrong.sum() + unclear) / usual + network.penalty()).backward()
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
            run.progress("Training", done, schedule.epochs, loss=wrong.mean().item())

        losses.append(_validation_loss(network.eval(), validation))
        run.progress("Training", epoch + 1, schedule.epochs, validation_loss=losses[-1])
        state["last"] = {name: p.detach().clone() for name, p in trained.items()}
        if schedule.anneal or losses[-1] == min(losses):
            state["best"], state["loss"] = state["last"], losses[-1]
        with (
            checkpoint.writing() as scratch,
            as_user_error("Cannot save a checkpoint (is the disk full?)", RuntimeError),
        ):
            torch.save(state | {"optimiser": optimiser.state_dict()}, scratch)

    network.load_state_dict(state["best"], strict=False)
    if schedule.calibrate:
        calibrate(network.eval(), validation)
    run.checkpoints.append(checkpoint)
    return state["loss"]


def calibrate(network: Network, validation: Examples, keep_verdicts: bool = False) -> None:
    """Platt scaling through `scale` and `constant` alone, so contributions still add up."""
    a, b = platt(_hate_logits(network, validation), validation.labels, keep_verdicts)
    network.scale.data *= a
    network.constant.data = a * network.constant.data + b


def _losses(network: Network, batch: Batch, data: Examples) -> tuple[Tensor, Tensor | float]:
    """Each post's cross-entropy, and a loss for token scores that would explain badly."""
    inputs = to_inputs(batch, network.device)
    logits, tokens = network.judge(inputs)
    owners = data.windows.post[batch.rows]
    posts, truths = np.unique(owners), [(data.labels, data.weights), data.offensive]
    wrong = logits.new_zeros(len(posts))
    for column, truth in zip(logits.T, truths, strict=False):
        assert truth is not None
        labels, weights = (logits.new_tensor(values[posts]) for values in truth)
        wrong = wrong + cross_entropy(_by_post(column, owners), labels, weights, reduction="none")
    if data.pairs is not None:
        apart = _from_mean(_by_post(logits[:, 0], owners), data.pairs[posts])
        wrong = wrong + PAIRING * logits.new_tensor(data.weights[posts]) * apart
    if tokens is None or data.marks is None:
        return wrong, 0.0
    marks = tokens.new_tensor(data.marks[batch.word]) * inputs.content
    misplaced = -(marks * tokens.masked_fill(~inputs.content, -1e4).log_softmax(1)).sum()
    # A word that means nothing either way should score nothing.
    restless = ((tokens.abs() * inputs.content).sum(1) / inputs.content.sum(1).clamp(min=1)).sum()
    return wrong, misplaced + QUIET_WEIGHT * restless


def _dro_factors(totals: Tensor, cells: np.ndarray, wrong: Tensor, usual: float) -> Tensor:
    losses = wrong.detach().float().cpu().numpy()
    return wrong.new_tensor(worst_cells_first(totals.numpy(), cells, losses, usual))


def _from_mean(logits: Tensor, sets: np.ndarray) -> Tensor:
    """Each logit's distance from the mean of those in its set."""
    together = logits.new_tensor(sets[:, None] == sets)
    return (logits - together @ logits / together.sum(1)).abs()


def _by_post(logits: Tensor, owners: np.ndarray) -> Tensor:
    """Windows' logits combined as in scoring. No gradient goes through their weights."""
    weights, place = window_weights(logits.detach().cpu().numpy(), owners)
    index = torch.from_numpy(place).to(logits.device)
    return logits.new_zeros(place.max() + 1).index_add(
        0, index, logits.new_tensor(weights) * logits
    )


def _hate_logits(network: Network, data: Examples) -> np.ndarray:
    return post_logits(TorchRuntime(network), data.windows)[:, 0]


def _validation_loss(network: Network, data: Examples) -> float:
    margins = _hate_logits(network, data) * (2 * data.labels - 1)
    return float(np.average(np.logaddexp(0, -margins), weights=data.weights))


def annealing(done: float, warm_up: float = 0.06) -> float:
    return max(0.02, min(done / warm_up, (1 - done) / (1 - warm_up)))


def _stalled(losses: list[float], patience: int = 2) -> bool:
    return bool(losses) and len(losses) - 1 - int(np.argmin(losses)) >= patience


def _keep_freed_memory() -> None:
    """glibc hands each large tensor back to the kernel, which costs a third of a training step."""
    if platform.libc_ver()[0] == "glibc":
        mmap_threshold, trim_threshold = -3, -1
        ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)
        ctypes.CDLL(None).mallopt(trim_threshold, 1 << 30)
