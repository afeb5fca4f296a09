"""How each kind of Space Model is fitted, and opened again."""

from itertools import product

import pandas as pd
import torch
from sklearn.metrics import f1_score

from ..errors import HatelensError
from ..progress import Progress
from ..text import split_words
from .contextual import fit_maps
from .detector import Detector
from .encoder import Encoder
from .encodings import encode, mean_examples
from .fitting import Schedule, calibrate, epochs_of, examples, fit, read_examples
from .network import NeuralDetector
from .recipe import Anchors, Card, Trained, Weights, load_anchors
from .runtime import cast_for_inference
from .space import ANCHOR_STYLES, SpaceNetwork, direction, embed_anchors, layer_means
from .store import read_model

PENALTIES = (0.001, 0.1)  # tried for λ1 and λ2, which the paper does not give


def train_ssm(
    card: Card, train: pd.DataFrame, validation: pd.DataFrame, progress: Progress
) -> Trained:
    """Nothing is learned. Validation data picks the layer, the anchor style and the scale."""
    card, encoder = _start(card, "fahim")
    assert card.recipe.anchors is not None
    progress("Choosing a layer", 0, 1)
    posts = validation.sample(min(len(validation), 1000), random_state=0)
    windows = encoder.read([split_words(text) for text in posts["text"]])
    means, labels = layer_means(encoder, windows), posts["label"].to_numpy()[windows.post]
    merit = {}
    for style in ANCHOR_STYLES:
        anchors = embed_anchors(encoder, card.with_recipe(anchor_style=style).recipe)
        scores = (means @ direction(anchors, len(card.recipe.anchors.hate))[..., None])[..., 0]
        for layer, row in enumerate(scores.cpu().numpy()):
            merit[style, layer] = f1_score(labels, row >= 0, average="macro")
    style, layer = max(merit, key=lambda choice: merit[choice])
    card = card.with_recipe(anchor_style=style, layer=layer)
    network = SpaceNetwork(encoder, card.recipe)
    calibrate(network, examples(windows, posts), keep_verdicts=True)
    return card, network.weights()


def train_semi_ssm(
    card: Card, train: pd.DataFrame, validation: pd.DataFrame, progress: Progress
) -> Trained:
    """Only the anchors learn. Validation data picks λ1 and λ2 unless the recipe gives them."""
    card, encoder = _start(card, "fahim")
    training, checking = (mean_examples(encoder, posts, progress) for posts in (train, validation))
    schedule = Schedule(card.recipe.epochs or 20, 0.02, budget=256, anneal=True)
    grid = [
        PENALTIES if given is None else [given] for given in (card.recipe.inter, card.recipe.intra)
    ]
    tried = []
    for inter, intra in product(*grid):
        trial = card.with_recipe(inter=inter, intra=intra)
        network = SpaceNetwork(encoder, trial.recipe)
        loss = fit(network, trial, training, checking, schedule, progress)
        tried.append((loss, trial, network.weights()))
    return min(tried, key=lambda trial: trial[0])[1:]


def train_space(
    card: Card, train: pd.DataFrame, validation: pd.DataFrame, progress: Progress
) -> Trained:
    """Our pooling, over a fine-tuned encoder or (with `frozen`) over cached vectors."""
    if card.recipe.start:
        return _continue(card, card.recipe.start, train, validation, progress)
    card, encoder = _start(card, "fahim" if card.positive == "offensive" else "hatelens")
    if card.recipe.fine_tuned:
        network = SpaceNetwork(encoder, card.recipe)
        encoder.unfreeze()
        network.constant.data.fill_(-2.5)  # a post is harmless until some word says otherwise
        return _fine_tune(network, card, train, validation, progress)
    # An early layer knows best which word a token is, and the last one what it means here.
    tried = []
    for layer in (-(-encoder.model.config.num_hidden_layers // 4), -1):
        trial = card.with_recipe(layer=layer)
        reader = encoder if layer == -1 else Encoder(encoder.name, card.pin, depth=layer)
        network = SpaceNetwork(reader, trial.recipe)
        if card.word_list:
            network.maps = torch.from_numpy(fit_maps(reader, trial.recipe, card.word_list))
        training, checking = (
            examples(encode(reader, posts["text"].tolist(), layer, progress), posts)
            for posts in (train, validation)
        )
        schedule = Schedule(card.recipe.epochs or 6, 0.01, anneal=True)
        loss = fit(network, trial, training, checking, schedule, progress)
        tried.append((loss, trial, network.weights()))
    return min(tried, key=lambda trial: trial[0])[1:]


def _continue(
    card: Card, start: str, train: pd.DataFrame, validation: pd.DataFrame, progress: Progress
) -> Trained:
    earlier, weights = read_model(start)
    if not (earlier.recipe.fine_tuned and card.recipe.fine_tuned) or card.recipe.anchors:
        raise HatelensError("--start takes a fine-tuned Space Model, and no --frozen or --anchors.")
    card = card.with_recipe(encoder=earlier.recipe.encoder, anchors=earlier.recipe.anchors)
    card = card.model_copy(update={"pin": earlier.pin, "seen": card.seen | earlier.seen})
    return _fine_tune(_network(card, weights), card, train, validation, progress, pace=0.35)


def _fine_tune(
    network: SpaceNetwork,
    card: Card,
    train: pd.DataFrame,
    validation: pd.DataFrame,
    progress: Progress,
    pace: float = 1.0,
) -> Trained:
    rate = min(1e-3, 2e-4 * (384 / network.encoder.width) ** 2)  # wider encoders need smaller steps
    budget = 1536 if len(train) < 50_000 else 3072
    schedule = Schedule(
        card.recipe.epochs or 4, pace * rate, budget, head_rate=pace * 2e-3, anneal=True, decay=0.05
    )
    epochs = epochs_of(network, train, card.recipe.seed, marked=True)
    fit(network, card, epochs, read_examples(network, validation), schedule, progress)
    return card, network.weights()


def _network(card: Card, weights: Weights) -> SpaceNetwork:
    network = SpaceNetwork(
        Encoder(card.recipe.encoder, card.pin, depth=card.recipe.layer), card.recipe
    )
    if card.recipe.fine_tuned:
        network.encoder.unfreeze()
    network.load_weights(weights)
    return network


def restore(card: Card, weights: Weights) -> NeuralDetector:
    network = _network(card, weights)
    cast_for_inference(network.encoder)
    return NeuralDetector(card, network)


def with_anchors(detector: Detector, anchors: Anchors) -> NeuralDetector:
    """An SSM on other anchors, at once. It shares the encoder and keeps the layer and scale."""
    assert isinstance(detector, NeuralDetector) and isinstance(detector.network, SpaceNetwork)
    card = detector.card.with_recipe(anchors=anchors)
    network = SpaceNetwork(detector.network.encoder, card.recipe)
    network.scale.data.copy_(detector.network.scale)
    return NeuralDetector(card, network)


def _start(card: Card, usual_anchors: str) -> tuple[Card, Encoder]:
    encoder = Encoder(card.recipe.encoder)
    card = card.with_recipe(anchors=card.recipe.anchors or load_anchors(usual_anchors))
    return card.model_copy(update={"pin": encoder.revision}), encoder
