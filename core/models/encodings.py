"""A frozen encoder's token vectors, computed once for a data set and kept on disk."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from ..home import lock, own, replacing, trim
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
    path = own("cache", "encodings") / f"{key.hexdigest()[:32]}.f16"
    shape = (len(windows.ids), encoder.width)
    with lock(path.stem):  # the cells of a study want the same vectors at the same time
        if not path.exists() or path.stat().st_size != 2 * shape[0] * shape[1]:
            trim(path.parent, MAX_BYTES)
            _write(path, encoder, windows, layer, progress)
    path.touch()
    table = np.memmap(path, np.float16, "r", shape=shape)
    return replace(windows, ids=np.arange(len(table)), table=table)


def _write(path: Path, encoder: Encoder, windows: Windows, layer: int, progress: Progress) -> None:
    """Not through a memory map, which a full disk answers with a signal and not with an error."""
    cast_for_inference(encoder)
    with replacing(path) as scratch, scratch.open("wb") as file:
        done = 0
        for batch in windows.batches(BUDGET):
            vectors = encoder.vectors(batch, layer=layer).half().cpu().numpy()
            for row, tokens, mask in zip(
                batch.rows, vectors, batch.mask.cpu().numpy(), strict=True
            ):
                file.seek(windows.bounds[row] * tokens[0].nbytes)
                file.write(tokens[mask].tobytes())
            done += int(batch.mask.sum())
            progress("Encoding posts", done, len(windows.ids))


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
