"""Where torch computes, and in which precision."""

import os

import torch


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def best_precision() -> torch.dtype:
    """bfloat16 where the processor has instructions for it, unless HATELENS_FLOAT32 is set."""
    if best_device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = any(torch.cpu.get_capabilities().get(f) for f in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if native and not os.environ.get("HATELENS_FLOAT32") else torch.float32
