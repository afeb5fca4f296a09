"""A network run by torch itself."""

from collections.abc import Iterator

import torch
from torch import Tensor

from ..neural import Output
from ..windows import BUDGET, Batch, Windows
from .encoder import EncoderNetwork
from .network import Inputs, Network, accelerate, to_inputs


class TorchRuntime:
    def __init__(self, network: Network) -> None:
        self.network, self.reader, self.classes = network, network.reader, network.classes
        self.constant = network.constant.item() if network.attributes else None

    @torch.no_grad()
    def score(self, windows: Windows) -> Iterator[Output]:
        for batch, inputs in self._batches(windows):
            yield Output(batch, self.network(inputs).cpu().numpy(), None)

    @torch.no_grad()
    def attribute(self, windows: Windows) -> Iterator[Output]:
        for batch, inputs in self._batches(windows):
            logits, attributions = self.network.attribute(inputs)
            yield Output(batch, logits.cpu().numpy(), attributions.cpu().numpy())

    @torch.no_grad()
    def integrate_gradients(self, windows: Windows, steps: int) -> Iterator[Output]:
        for batch, inputs in self._batches(windows):
            shares = integrated_gradients(self.network, inputs, steps)
            yield Output(batch, self.network(inputs).cpu().numpy(), shares.cpu().numpy())

    def _batches(self, windows: Windows) -> Iterator[tuple[Batch, Inputs]]:
        return ((batch, to_inputs(batch, self.network.device)) for batch in windows.batches(BUDGET))


def inference_runtime(network: Network) -> TorchRuntime:
    """The network, fixed for good and as fast as it can be."""
    accelerate(network.eval().requires_grad_(False))
    if isinstance(network, EncoderNetwork):
        network.encoder.cast_for_inference()
    return TorchRuntime(network)


def integrated_gradients(network: Network, inputs: Inputs, steps: int) -> Tensor:
    """(windows, length, 1): each token's share of the logit, from zeros (Sundararajan 2017)."""
    from captum.attr import IntegratedGradients

    def logits(embedded: Tensor, *given: Tensor) -> Tensor:
        return network(Inputs(*given), embedded)[:, 0]

    embedded = network.embed(inputs).detach()
    # cuDNN gives no gradients through a GRU that is not training.
    with torch.enable_grad(), torch.backends.cudnn.flags(enabled=False):
        shares = IntegratedGradients(logits).attribute(
            embedded,
            baselines=embedded * ~inputs.content[..., None],  # special tokens stay as they are
            additional_forward_args=tuple(inputs),
            n_steps=steps,
            internal_batch_size=max(len(embedded), BUDGET // embedded.shape[1]),
        )
    return shares.detach().sum(-1, keepdim=True).float()
