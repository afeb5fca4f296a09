"""A frozen encoder's token vectors, computed once for a data set and kept on disk."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from ..home import home, replacing
from ..progress import Progress, silent
from ..text import split_words
from .encoder import Encoder
from .fitting import Examples, examples
from .network import BUDGET
from .runtime import cast_for_inference, precision
from .windows import Windows

MAX_BYTES = 16 << 30


@torch.no_grad()
def encode(
    encoder: Encoder, texts: Sequence[str], layer: int = -1, progress: Progress = silent
) -> Windows:
    """The texts' windows, with a memory-mapped table of their unit token vectors."""
    windows = encoder.read([split_words(text) for text in texts])
    key = hashlib.sha256(f"{encoder.revision} {layer} {precision()}".encode())
    key.update(windows.ids.tobytes() + windows.bounds.tobytes())
    path = home("cache", "encodings") / f"{key.hexdigest()[:32]}.f16"
    shape = (len(windows.ids), encoder.width)
    if not path.exists() or path.stat().st_size != 2 * shape[0] * shape[1]:
        _make_room()
        cast_for_inference(encoder)
        with replacing(path) as scratch:
            table, done = np.memmap(scratch, np.float16, "w+", shape=shape), 0
            for batch in windows.batches(BUDGET):
                mask = batch.mask.cpu().numpy()
                places = windows.bounds[batch.rows, None] + np.arange(mask.shape[1])
                table[places[mask]] = encoder.vectors(batch, layer=layer).half().cpu().numpy()[mask]
                done += int(mask.sum())
                progress("Encoding posts", done, len(table))
            table.flush()
            del table
    path.touch()
    table = np.memmap(path, np.float16, "r", shape=shape)
    return replace(windows, ids=np.arange(len(table)), table=table)


def mean_examples(encoder: Encoder, posts: pd.DataFrame, progress: Progress) -> Examples:
    """Each window as one token, the mean of its own: all that a model linear in them needs."""
    windows = encode(encoder, posts["text"].tolist(), progress=progress)
    means = np.empty((len(windows.post), encoder.width), np.float32)
    for batch in windows.batches(4 * BUDGET):
        means[batch.rows] = token_mean(batch.tokens, batch.content).cpu().numpy()
    numbers = np.arange(len(means))
    return examples(
        Windows(numbers, numbers, np.arange(len(means) + 1), windows.post, means), posts
    )


def token_mean(vectors: torch.Tensor, content: torch.Tensor) -> torch.Tensor:
    weights = content / content.sum(1, keepdim=True).clamp(min=1)
    return torch.einsum("bl,bld->bd", weights, vectors)


def _make_room() -> None:
    total = 0
    for path in sorted(home("cache", "encodings").glob("*.f16"), key=lambda p: -p.stat().st_mtime):
        total += path.stat().st_size
        if total > MAX_BYTES:
            path.unlink(missing_ok=True)
