"""A torch network into an ONNX graph, which is checked against the network before it is kept."""

import json
import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from ..text.words import split_words
from ..workspace.files import ASSETS
from .graph import INPUTS, OUTPUTS, GraphRuntime
from .networks.network import Inputs, Network, to_inputs
from .networks.runtime import TorchRuntime
from .neural import post_logits
from .protocol import sigmoid
from .readers import PieceReader, TransformersReader
from .windows import BUDGET, Batch, Windows

MOST_ERROR = 0.02  # of a graph's probabilities from the network's, on average
SMOOTHING = 0.5  # how much of a channel's range moves into the weights
_EXPORTING = threading.Lock()  # torch's exporter has global state


class CannotCompileError(Exception):
    """The network uses something that ONNX lacks, or is too large for it."""


class _Traced(nn.Module):
    """A network with the flat signature that a graph has."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: Tensor, mask: Tensor, content: Tensor) -> tuple[Tensor, ...]:
        inputs = Inputs(tokens, mask, content)
        if self.network.attributes:
            return self.network.attribute(inputs)
        return (self.network(inputs),)


def compile_network(network: Network, path: Path, quantise: bool) -> None:
    """Write the graph: in int8 if that is asked for and close enough, and else in float32."""
    if isinstance(network.reader, TransformersReader):
        raise CannotCompileError("Its tokenizer runs only in Python, so no graph can hold it.")
    network.eval().requires_grad_(False)
    texts = (ASSETS / "calibration.txt").read_text("utf-8").splitlines()
    windows = network.reader.read([split_words(text) for text in texts if text[0] != "#"])
    reference = TorchRuntime(network)
    expected = sigmoid(post_logits(reference, windows))

    def is_faithful() -> bool:
        found = post_logits(GraphRuntime(path, lambda: reference, network.reader), windows)
        return bool(np.abs(sigmoid(found) - expected).mean() <= MOST_ERROR)

    with _EXPORTING, _quietly():
        try:
            if quantise:
                _smooth_activations(reference, windows)
            graph = _export(network, next(windows.batches(BUDGET)))
            for quantised in [True, False] if quantise else [False]:
                _save(graph, reference, path, quantised)
                if is_faithful():
                    return
        except Exception as error:  # the exporter's errors share no base class
            raise CannotCompileError(str(error)) from error
    raise CannotCompileError("The graph's scores differ from the network's.")


def _smooth_activations(runtime: TorchRuntime, windows: Windows) -> None:
    """Move part of each input channel's range into the weights (SmoothQuant, Xiao et al. 2023).

    A few channels are far larger than the rest, and would leave those few of int8's levels.
    """
    peaks: dict[nn.Linear, Tensor] = {}

    def record(layer: nn.Linear, inputs: tuple[Tensor]) -> None:
        peak = inputs[0].abs().flatten(0, -2).amax(0)
        peaks[layer] = torch.maximum(peak, peaks.get(layer, peak))

    layers = [layer for layer in runtime.network.modules() if isinstance(layer, nn.Linear)]
    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    post_logits(runtime, windows)
    for hook in hooks:
        hook.remove()
    for layer, peak in peaks.items():
        factor = peak.clamp(min=max(peak.median().item(), 1e-3)) ** SMOOTHING
        layer.weight.data = layer.weight.data * factor
        layer.register_buffer("smoothing", 1 / factor)
        layer.register_forward_pre_hook(lambda layer, inputs: inputs[0] * layer.smoothing)


def _export(network: Network, batch: Batch) -> onnx.ModelProto:
    # Two windows, since the exporter takes a size of 1 for a constant.
    example = tuple(torch.cat([given[:1]] * 2) for given in to_inputs(batch, network.device))
    program = torch.onnx.export(
        _Traced(network).eval(),
        example,
        input_names=INPUTS,
        output_names=OUTPUTS if network.attributes else OUTPUTS[:1],
        dynamic_shapes=[{0: "windows", 1: "length"}] * len(INPUTS),
        verbose=False,
    )
    assert program is not None
    graph = program.model_proto
    del graph.graph.value_info[:]  # the quantiser infers shapes again, and refuses these
    return graph


def _save(graph: onnx.ModelProto, runtime: TorchRuntime, path: Path, quantised: bool) -> None:
    about = {"classes": runtime.classes, "constant": runtime.constant, "quantised": quantised}
    metadata = {"about": json.dumps(about)}
    if isinstance(runtime.reader, PieceReader):
        metadata["tokenizer"] = runtime.reader.tokenizer.to_str()
    onnx.helper.set_model_props(graph, metadata)
    onnx.save(graph, path, "protobuf")
    if quantised:
        # The encoder's own matrices alone: the anchors are few, and decide every score.
        large = {w.name for w in graph.graph.initializer if len(w.dims) == 2 and min(w.dims) >= 256}
        nodes = [n.name for n in graph.graph.node if n.op_type == "MatMul" and n.input[1] in large]
        quantize_dynamic(
            path,
            path,
            ["MatMul"],
            per_channel=True,
            reduce_range=True,  # weights of 7 bits, whose products cannot overflow under AVX2
            weight_type=QuantType.QInt8,
            nodes_to_quantize=nodes,
        )


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter and the quantiser advise their own developers at length."""
    earlier = logging.root.manager.disable
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(earlier)
