"""Teaching a finished Space Model's effect head, from sampled Shapley values."""

import hashlib
import math
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.functional import dropout, softplus

from ..datasets.dataset import Dataset
from ..detectors.card import Card, Weights
from ..detectors.networks.effects import PREFIX, EffectHead, EffectNetwork, Reading
from ..detectors.networks.network import to_inputs
from ..detectors.networks.restoring import restore_network
from ..detectors.networks.runtime import TorchRuntime, inference_runtime
from ..detectors.networks.space import SpaceNetwork
from ..detectors.neural import hate_logits
from ..detectors.shapley import paired_orders, shapley_values
from ..detectors.store import new_file, read_model, save_model
from ..detectors.windows import Windows
from ..errors import HatelensError
from ..progress import Progress, silent
from ..text.words import Words, fingerprint, space_tokens, split_words
from ..workspace.folders import Workspace
from .fitting import annealing
from .run import TrainingRun

POSTS = 4000  # sampled at most, unless more are asked for
POSTS_AT_ONCE = 500  # whose values are cached together, so that a stopped run resumes
CHARACTERS = 600  # read of a post: about one window, whose cost is the square of its length
EPOCHS, RATE, WARM_RATE, DECAY = 8, 1e-3, 2e-4, 0.1
BATCH_TOKENS = 512
DROPOUT = 0.3
RANKING_WEIGHT, RANKING_SHARPNESS = 0.75, 20


@dataclass(frozen=True)
class _Lesson:
    """A batch as the head reads it, with its targets. Those are (windows, length)."""

    reading: Reading
    word: Tensor  # each token's word, or -1
    values: Tensor  # each token's part of its word's sampled value
    ranks: Tensor  # higher for a word that people would sooner point to; all 0 where unknown


def add_effects(
    model: str,
    dataset: Dataset,
    name: str,
    workspace: Workspace,
    posts: int = POSTS,
    overwrite: bool = False,
    progress: Progress = silent,
) -> None:
    """Save a copy of a fine-tuned Space Model with a new head. Its scores stay as they are."""
    target = new_file(name, workspace, overwrite)
    card, weights = read_model(model, workspace)
    if not card.recipe.fine_tuned:
        raise HatelensError(f"{card.name} is not a fine-tuned Space Model, and so takes no head.")
    train, validation = dataset.split("train"), dataset.split("validation")
    if train.empty or validation.empty:
        raise HatelensError(
            f"{dataset.name} lacks training or validation posts. Choose other data."
        )
    run = TrainingRun(train, validation, workspace, progress, [])
    taught = teach_effects(card, weights, run, {}, posts)
    learned = frozenset(map(fingerprint, choose_posts(train, posts, card.recipe.seed)["text"]))
    changes = {"seen": card.seen | learned, "validated": card.validated - learned}
    save_model(
        card.model_copy(update={"name": target.stem, **changes}), taught, workspace, overwrite
    )


def teach_effects(
    card: Card, weights: Weights, run: TrainingRun, earlier: Weights, posts: int = POSTS
) -> Weights:
    """The weights with a new head, which starts from the one in `earlier` if that has one."""
    scoring = scoring_weights(weights)
    seed, head = card.recipe.seed, head_weights(earlier)
    torch.manual_seed(seed)
    finished = restore_network(card, scoring, run.workspace)
    assert isinstance(finished, SpaceNetwork)
    network = EffectNetwork(finished.encoder, card.recipe)
    network.load_weights(network.weights() | scoring | head)
    runtime = inference_runtime(network)
    digest = hashlib.sha256(b"".join(scoring[name].tobytes() for name in sorted(scoring)))
    model = [digest.hexdigest(), card.pin, str(network.encoder.precision)]
    training = _lessons(runtime, model, choose_posts(run.train, posts, seed), run)
    checking = choose_posts(run.validation, min(posts // 10 + 1, POSTS_AT_ONCE), seed)
    rate = WARM_RATE if head else RATE
    _fit(network.effects, training, _lessons(runtime, model, checking, run), rate, run)
    return scoring | network.weights()


def head_weights(weights: Weights) -> Weights:
    return {name: array for name, array in weights.items() if name.startswith(PREFIX)}


def scoring_weights(weights: Weights) -> Weights:
    return {name: array for name, array in weights.items() if not name.startswith(PREFIX)}


def choose_posts(posts: pd.DataFrame, most: int, seed: int) -> pd.DataFrame:
    """A sample that favours short posts, which cost less for each word, and marked ones."""
    chance = posts.get("share", 1) / posts["text"].str.len().clip(50, CHARACTERS)
    if "rationale" in posts:
        chance = chance.mask(posts["rationale"].notna(), 4 * chance)
    waits = np.random.default_rng(seed).exponential(1 / chance)
    return posts.iloc[waits.argsort()[:most]]


@torch.no_grad()
def _lessons(
    runtime: TorchRuntime, model: list[str], posts: pd.DataFrame, run: TrainingRun
) -> list[_Lesson]:
    network = runtime.network
    assert isinstance(network, EffectNetwork)
    words = [split_words(text[:CHARACTERS]) for text in posts["text"]]
    parts = []
    for start in range(0, len(words), POSTS_AT_ONCE):
        run.progress("Sampling word effects", start, len(words))
        some = runtime.reader.read(words[start : start + POSTS_AT_ONCE])
        parts.append(_sampled(runtime, model, some, run))
    values, windows, lessons = np.concatenate(parts), runtime.reader.read(words), []
    marks = np.append(_marks(posts, words), 0)  # the last is for word -1
    for batch in windows.batches(BATCH_TOKENS):
        logits, _, reading = network.read(to_inputs(batch, network.device))
        marked = logits.new_tensor(marks[batch.word])
        # Few posts have a rationale, but the model's token scores were taught to guess one.
        guessed = torch.where(logits[:, :1] > 0, reading.scores, 0)
        lesson = _Lesson(
            reading._replace(states=reading.states.half()),
            torch.as_tensor(batch.word, device=network.device),
            logits.new_tensor(windows.laid_out(values, batch)),
            torch.where(marked.any(1, keepdim=True), marked, guessed),
        )
        lessons.append(lesson)
    return lessons


def _sampled(
    runtime: TorchRuntime, model: list[str], windows: Windows, run: TrainingRun
) -> np.ndarray:
    """One order and its reverse for each window: noisy but unbiased, so enough to learn from."""
    content = (windows.ids.tobytes(), windows.word.tobytes(), windows.bounds.tobytes())
    entry = run.workspace.cache.entry("shapley", model, *content)
    with suppress(OSError, ValueError, EOFError):
        return np.load(entry.use())
    score, random = partial(hate_logits, runtime), np.random.default_rng(windows.bounds)
    values = shapley_values(
        score,
        windows,
        score(windows),
        runtime.network.constant.item(),
        lambda words: paired_orders(words, 1, random),
    )
    with entry.writing() as scratch, scratch.open("wb") as file:
        np.save(file, values)
    return values


def _marks(posts: pd.DataFrame, words: list[Words]) -> np.ndarray:
    marks = []
    for post, rationale in zip(words, posts.get("rationale", [None] * len(posts)), strict=True):
        if isinstance(rationale, np.ndarray):
            marked = rationale.take(space_tokens(post.text, post.spans), mode="clip") > 0
            marks.append(np.where(marked, 1, -1))
        else:
            marks.append(np.zeros(len(post.spans)))
    return np.concatenate(marks)


def _fit(
    head: EffectHead,
    training: list[_Lesson],
    validation: list[_Lesson],
    rate: float,
    run: TrainingRun,
) -> None:
    """In place. The head stays as it was unless some epoch does better on validation posts."""
    optimiser = torch.optim.AdamW(
        head.requires_grad_().parameters(), weight_decay=DECAY, fused=True
    )
    steps, best, least = EPOCHS * len(training), head.state_dict(), math.inf
    for epoch in range(EPOCHS + 1):
        with torch.no_grad():
            loss = sum(_loss(head.eval(), lesson).item() for lesson in validation)
        if loss < least:
            best, least = deepcopy(head.state_dict()), loss
        run.progress("Teaching word effects", epoch, EPOCHS)
        if epoch == EPOCHS:
            break
        for step, index in enumerate(torch.randperm(len(training)).tolist(), epoch * len(training)):
            optimiser.param_groups[0]["lr"] = rate * annealing(step / steps)
            (_loss(head.train(), training[index]) / BATCH_TOKENS).backward()
            torch.nn.utils.clip_grad_norm_(head.parameters(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
    head.load_state_dict(best)


def _loss(head: EffectHead, lesson: _Lesson) -> Tensor:
    """Each word's squared error, and a loss for each pair that `ranks` orders otherwise."""
    states, content = lesson.reading.states.float(), lesson.reading.content
    if head.training:  # whole channels, since a random number for each entry would be slow
        states = states * dropout(torch.ones_like(states[0, 0]), DROPOUT)
    effects = head(lesson.reading._replace(states=states))
    same_word = (lesson.word[:, :, None] == lesson.word[:, None, :]).float()
    ours, sampled = (same_word @ torch.stack([effects, lesson.values], -1)).unbind(-1)
    once = content / same_word.sum(-1)  # so that a word counts once, whatever its pieces
    leads = (lesson.ranks[:, :, None] - lesson.ranks[:, None, :]).clamp(0, 1)
    pairs = once[:, :, None] * once[:, None, :] * leads
    misranked = pairs * softplus(RANKING_SHARPNESS * (ours[:, None, :] - ours[:, :, None]))
    ranking = misranked.sum((1, 2)) / pairs.sum((1, 2)).clamp(min=1)
    return (once * (ours - sampled) ** 2).sum() + RANKING_WEIGHT * ranking.sum()
