"""How each kind of Space Model is fitted."""

import math
from dataclasses import dataclass, replace
from itertools import product

import torch
from sklearn.metrics import f1_score

from ..detectors.anchors import Anchors, default_anchors, load_anchors
from ..detectors.card import Card, Recipe, Trained, Weights
from ..detectors.loading import load_detector
from ..detectors.networks.encoder import Encoder
from ..detectors.networks.network import accelerate
from ..detectors.networks.restoring import restore_network
from ..detectors.networks.space import (
    ANCHOR_STYLES,
    SpaceNetwork,
    direction,
    embed_anchors,
    layer_means,
)
from ..detectors.store import read_model
from ..errors import HatelensError
from ..text.words import split_words
from .contextual import fit_maps
from .encodings import encode, mean_examples
from .fitting import Schedule, calibrate, epochs_of, examples, fit, read_examples
from .rehearsal import with_rehearsal
from .run import TrainingRun

GENTLE = 0.35  # the share of the usual learning rate at which a model is gone on from
FEWEST_RECALIBRATING = 500  # validation posts; with fewer, a model that rehearses keeps its scale
PENALTIES = (0.001, 0.1)  # tried for λ1 and λ2, which the paper does not give


@dataclass(frozen=True)
class Trial:
    loss: float
    card: Card
    weights: Weights


def train_ssm(card: Card, run: TrainingRun) -> Trained:
    """Nothing is learned. Validation data picks the layer, the anchor style and the scale."""
    card, encoder = _begin(card, run)
    assert card.recipe.anchors is not None
    run.progress("Choosing a layer", 0, 1)
    posts = run.validation.sample(min(len(run.validation), 1000), random_state=0)
    windows = encoder.reader.read([split_words(text) for text in posts["text"]])
    means, labels = layer_means(encoder, windows), posts["label"].to_numpy()[windows.post]
    merit = {}
    for style in ANCHOR_STYLES:
        anchors = embed_anchors(encoder, card.with_recipe(anchor_style=style).recipe)
        scores = (means @ direction(anchors, len(card.recipe.anchors.hate))[..., None])[..., 0]
        for layer, row in enumerate(scores.cpu().numpy()):
            merit[style, layer] = f1_score(labels, row >= 0, average="macro")
    style, layer = max(merit, key=lambda choice: merit[choice])
    card = card.with_recipe(anchor_style=style, layer=layer)
    network = _new_network(encoder, card.recipe)
    calibrate(network, examples(windows, posts), keep_verdicts=True)
    return card, network.weights()


def train_semi_ssm(card: Card, run: TrainingRun) -> Trained:
    """Only the anchors learn. Validation data picks λ1 and λ2 unless the recipe gives them."""
    card, encoder = _begin(card, run)
    training, checking = (
        mean_examples(encoder, posts, run) for posts in (run.train, run.validation)
    )
    schedule = Schedule(card.recipe.epochs or 20, 0.02, budget=256, anneal=True)
    grid = [
        PENALTIES if given is None else [given] for given in (card.recipe.inter, card.recipe.intra)
    ]
    trials = []
    for inter, intra in product(*grid):
        trial = card.with_recipe(inter=inter, intra=intra)
        network = _new_network(encoder, trial.recipe)
        loss = fit(network, trial, training, checking, schedule, run)
        trials.append(Trial(loss, trial, network.weights()))
    best = min(trials, key=lambda trial: trial.loss)
    return best.card, best.weights


def train_space(card: Card, run: TrainingRun) -> Trained:
    """Our pooling, over a fine-tuned encoder or (with `frozen`) over cached vectors."""
    if card.recipe.start:
        return _continue(card, card.recipe.start, run)
    card, encoder = _begin(card, run)
    if card.recipe.fine_tuned:
        network = _new_network(encoder, card.recipe)
        encoder.unfreeze()
        network.constant.data.fill_(-2.5)  # a post is harmless until some word says otherwise
        return _fine_tune(network, card, run)
    # An early layer knows best which word a token is, and the last one what it means here.
    trials = []
    for layer in (math.ceil(encoder.model.config.num_hidden_layers / 4), -1):
        trial = card.with_recipe(layer=layer)
        if layer == -1:
            reader = encoder
        else:
            accelerate(reader := Encoder(encoder.name, run.workspace, card.pin, depth=layer))
        network = _new_network(reader, trial.recipe)
        if card.word_list:
            network.maps = torch.from_numpy(fit_maps(reader, trial, run.workspace))
        training, checking = (
            examples(
                encode(reader, posts["text"].tolist(), layer, run.workspace, run.progress), posts
            )
            for posts in (run.train, run.validation)
        )
        schedule = Schedule(card.recipe.epochs or 6, 0.01, anneal=True)
        loss = fit(network, trial, training, checking, schedule, run)
        trials.append(Trial(loss, trial, network.weights()))
    best = min(trials, key=lambda trial: trial.loss)
    return best.card, best.weights


def _fine_tune(
    network: SpaceNetwork,
    card: Card,
    run: TrainingRun,
    pace: float = 1.0,
    recalibrate: bool = True,
) -> Trained:
    rate = min(1e-3, 2e-4 * (384 / network.encoder.width) ** 2)  # wider encoders need smaller steps
    budget = 1536 if len(run.train) < 50_000 or network.encoder.is_deep else 3072
    schedule = Schedule(
        card.recipe.epochs or 4,
        pace * rate,
        budget,
        head_rate=pace * 2e-3,
        anneal=True,
        decay=0.05,
        calibrate=recalibrate,
    )
    epochs = epochs_of(network, run, card.recipe.seed, marked=True)
    if network.encoder.is_deep:
        network.encoder.freeze_lowest_third()
    fit(network, card, epochs, read_examples(network, run.validation), schedule, run)
    network.encoder.unfreeze()  # a model's file holds every layer
    return card, network.weights()


def _continue(card: Card, start: str, run: TrainingRun) -> Trained:
    earlier, weights = read_model(start, run.workspace)
    if not (earlier.recipe.fine_tuned and card.recipe.fine_tuned) or card.recipe.anchors:
        raise HatelensError("--start takes a fine-tuned Space Model, and no --frozen or --anchors.")
    assert earlier.recipe.anchors is not None
    # The mix holds all that a model knew. A remedy or another positive class is meant to change it.
    changing = card.recipe.remedy or earlier.positive != card.positive
    rehearsing = "share" not in run.train and not changing
    if rehearsing:
        run.progress("Recalling what the model knows", 0, 1)
        model = load_detector(start, workspace=run.workspace)
        run = replace(run, train=with_rehearsal(run.train, model, card.recipe.seed))
    recalibrate = not rehearsing or len(run.validation) >= FEWEST_RECALIBRATING
    anchors = _teachable(earlier.recipe.anchors, card, run)
    card = card.with_recipe(encoder=earlier.recipe.encoder, anchors=anchors)
    card = card.model_copy(update={"pin": earlier.pin})
    if not recalibrate:
        card = card.model_copy(update={"threshold": earlier.threshold})
    start_network = restore_network(earlier, weights, run.workspace)
    assert isinstance(start_network, SpaceNetwork)
    network = SpaceNetwork(start_network.encoder, card.recipe)
    network.embed_offensive_words()  # which stay where the earlier model had no such space
    network.load_state_dict(start_network.state_dict(), strict=False)
    return _fine_tune(network, card, run, card.recipe.pace or GENTLE, recalibrate)


def _teachable(anchors: Anchors, card: Card, run: TrainingRun) -> Anchors:
    """With an offensive space if the data tells hate from other abuse, and else without one."""
    words = []
    if card.recipe.fine_tuned and card.positive == "hate" and run.train["grade"].nunique() == 3:
        words = anchors.offensive or load_anchors("hatelens").offensive
    return anchors.model_copy(update={"offensive": words})


def _begin(card: Card, run: TrainingRun) -> tuple[Card, Encoder]:
    """The pretrained encoder, and the card with its anchors and that encoder's revision."""
    encoder = Encoder(card.recipe.encoder, run.workspace)
    accelerate(encoder)
    anchors = card.recipe.anchors or default_anchors(card.recipe.kind, card.positive)
    anchors = _teachable(anchors, card, run)
    return card.with_recipe(anchors=anchors).model_copy(update={"pin": encoder.revision}), encoder


def _new_network(encoder: Encoder, recipe: Recipe) -> SpaceNetwork:
    network = SpaceNetwork(encoder, recipe)
    accelerate(network)
    network.embed_anchor_words()
    return network
