"""The fastest way to run a network on this machine."""

import ctypes
import os
import platform
from functools import cache

import torch
from torch import Tensor, nn


@cache
def device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    # oneDNN keeps a kernel for each shape of batch, and its usual 1,024 take 700 MB.
    for name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(name, "128")
    if platform.libc_ver()[0] == "glibc":
        # glibc hands each large tensor back to the kernel, and faulting it in again costs a third
        # of a training step. These are M_MMAP_THRESHOLD and M_TRIM_THRESHOLD.
        libc = ctypes.CDLL(None)
        libc.mallopt(-3, 32 << 20)
        libc.mallopt(-1, 1 << 30)
    return torch.device("cpu")


def release_memory() -> None:
    """Hand back the gaps that a large batch left in the heap, which would otherwise add up."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def precision() -> torch.dtype:
    """bfloat16 where the processor has instructions for it, unless HATELENS_FLOAT32 is set."""
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = any(torch.cpu.get_capabilities().get(f) for f in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if native and not os.environ.get("HATELENS_FLOAT32") else torch.float32


def autocast() -> torch.autocast:
    return torch.autocast(device().type, torch.bfloat16, enabled=precision() == torch.bfloat16)


def cast_for_inference(body: nn.Module) -> None:
    """Cast the big matrices once, where autocast would on every call. Norms stay in float32."""
    amd = device().type == "cpu" and "AMD" in torch.cpu.get_capabilities().get("cpu_name", "")
    for module in body.modules():
        if isinstance(module, nn.Linear):
            module.to(precision())
        if type(module) is nn.Linear and amd and precision() == torch.float32:
            module.__class__ = _OneDnnLinear if torch.backends.mkldnn.is_available() else nn.Linear


class _OneDnnLinear(nn.Linear):
    """In float32, torch multiplies with MKL, which is slow on AMD processors."""

    def forward(self, inputs: Tensor) -> Tensor:
        if torch.is_grad_enabled():
            return super().forward(inputs)
        return super().forward(inputs.to_mkldnn()).to_dense()
