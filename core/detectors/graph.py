"""A compiled network under ONNX Runtime, which starts far sooner than torch."""

import json
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import onnxruntime

from ..workspace.cores import available_cores
from .neural import Output, Runtime
from .readers import PieceReader, Reader
from .windows import Batch, Windows

INPUTS = ("tokens", "mask", "content")
OUTPUTS = ("logits", "attributions")  # the second where the network attributes its logit itself

onnxruntime.disable_telemetry_events()  # in case a program loaded it before hatelens


class GraphRuntime:
    def __init__(
        self, path: Path, in_torch: Callable[[], Runtime], reader: Reader | None = None
    ) -> None:
        """`in_torch` is called only when gradients are needed. An encoder's graph has a reader."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a batch to each core is faster than a product on all
        options.log_severity_level = 4
        self.session = onnxruntime.InferenceSession(
            path,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # fused, it is several times as slow
        )
        metadata = self.session.get_modelmeta().custom_metadata_map
        about = json.loads(metadata["about"])
        self.classes: tuple[str, ...] = tuple(about["classes"])
        self.constant: float | None = about["constant"]
        self.quantised: bool = about["quantised"]
        self.reader = reader or PieceReader(metadata["tokenizer"])
        self._inputs = [given.name for given in self.session.get_inputs()]
        self.in_torch = cache(in_torch)

    def score(self, windows: Windows) -> Iterable[Output]:
        return self._run_all(windows, attribute=False)

    def attribute(self, windows: Windows) -> Iterable[Output]:
        return self._run_all(windows, attribute=True)

    def integrate_gradients(self, windows: Windows, steps: int) -> Iterable[Output]:
        return self.in_torch().integrate_gradients(windows, steps)

    def _run_all(self, windows: Windows, attribute: bool) -> list[Output]:
        # In int8, a batch's activations share one scale. So that no score depends on another
        # post, each window is its own batch.
        batches = windows.singly() if self.quantised else windows.batches(512)

        def run(batch: Batch) -> Output:
            feed = {name: getattr(batch, name) for name in self._inputs}
            if attribute:
                return Output(batch, *self.session.run(OUTPUTS, feed))
            return Output(batch, self.session.run(OUTPUTS[:1], feed)[0], None)

        with ThreadPoolExecutor(available_cores()) as pool:
            return list(pool.map(run, batches))
