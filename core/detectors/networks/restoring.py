"""A saved card and weights as a network again."""

from ...errors import as_user_error, choose
from ...workspace.folders import Workspace
from ..anchors import Anchors
from ..card import Card, Weights
from ..graph import GraphRuntime
from ..kinds import KINDS
from ..neural import NeuralDetector
from ..protocol import Detector
from ..vectors import VectorReader
from .effects import PREFIX, EffectNetwork
from .encoder import Encoder
from .gru import GruNetwork
from .head import HeadNetwork
from .network import Network
from .runtime import TorchRuntime, inference_runtime
from .space import SpaceNetwork


def restore_network(card: Card, weights: Weights, workspace: Workspace) -> Network:
    """On the processor, in float32, with gradients on for what training changed."""
    recipe = card.recipe
    choose(KINDS, recipe.kind, "kind of model")
    network: Network
    if recipe.kind == "gru":
        network = GruNetwork(VectorReader(card, workspace), recipe.units)
    else:
        depth = recipe.layer
        if recipe.kind == "ssm" and depth >= 0:
            depth += 1  # it was an inner layer in training, and GPT-2 normalises its last one
        encoder = Encoder(recipe.encoder, workspace, card.pin, depth)
        if recipe.fine_tuned:
            encoder.unfreeze()
        if any(name.startswith(PREFIX) for name in weights):
            network = EffectNetwork(encoder, recipe)
        else:
            network = SpaceNetwork(encoder, recipe) if recipe.anchors else HeadNetwork(encoder)
    with as_user_error(f"The weights of {card.name} do not fit its card", KeyError, RuntimeError):
        network.load_weights(weights)
    return network


def with_anchors(detector: Detector, anchors: Anchors) -> NeuralDetector:
    """An SSM on other anchors, at once. It shares the encoder and keeps the layer and scale."""
    assert isinstance(detector, NeuralDetector)
    runtime = detector.runtime
    original = runtime.in_torch() if isinstance(runtime, GraphRuntime) else runtime
    assert isinstance(original, TorchRuntime) and isinstance(original.network, SpaceNetwork)
    card = detector.card.with_recipe(anchors=anchors)
    network = SpaceNetwork(original.network.encoder, card.recipe)
    network.embed_anchor_words()
    network.scale.data.copy_(original.network.scale)
    return NeuralDetector(card, inference_runtime(network))
