"""The fastest way to run a network on this machine."""

import ctypes
import os
import platform
from functools import cache

import torch
from torch import nn


@cache
def device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    if platform.libc_ver()[0] == "glibc":
        # glibc hands each large tensor back to the kernel, and faulting it in again costs a third
        # of a training step. These are M_MMAP_THRESHOLD and M_TRIM_THRESHOLD.
        libc = ctypes.CDLL(None)
        libc.mallopt(-3, 32 << 20)
        libc.mallopt(-1, 1 << 30)
    return torch.device("cpu")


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
    for module in body.modules():
        if isinstance(module, nn.Linear):
            module.to(precision())
