"""A frozen encoder's token vectors, computed once for a data set and kept on disk."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import torch

from ..detectors.networks.encoder import Encoder, token_mean
from ..detectors.networks.network import to_inputs
from ..detectors.windows import BUDGET, Windows
from ..progress import Progress, silent
from ..text.words import split_words
from ..workspace.cache import CacheEntry
from ..workspace.folders import Workspace
from .fitting import Examples, examples
from .run import TrainingRun


@torch.no_grad()
def encode(
    encoder: Encoder,
    texts: Sequence[str],
    layer: int,
    workspace: Workspace,
    progress: Progress = silent,
) -> Windows:
    """The texts' windows, with a memory-mapped table of their unit token vectors."""
    windows = encoder.reader.read([split_words(text) for text in texts])
    reading = (encoder.revision, layer, str(encoder.precision))
    entry = workspace.cache.entry(
        "encodings", *reading, windows.ids.tobytes(), windows.bounds.tobytes()
    )
    shape = (len(windows.ids), encoder.width)
    path = entry.use()
    with workspace.lock(path.name):  # the cells of a study want the same vectors at the same time
        if not path.exists() or path.stat().st_size != 2 * shape[0] * shape[1]:
            _write(entry, encoder, windows, layer, progress)
    table = np.memmap(path, np.float16, "r", shape=shape)
    return replace(windows, ids=np.arange(len(table)), table=table)


def _write(
    entry: CacheEntry, encoder: Encoder, windows: Windows, layer: int, progress: Progress
) -> None:
    """Not through a memory map, which a full disk answers with a signal and not with an error."""
    encoder.cast_for_inference()
    with entry.writing() as scratch, scratch.open("wb") as file:
        done = 0
        for batch in windows.batches(BUDGET):
            vectors = (
                encoder.vectors(to_inputs(batch, encoder.device), layer=layer).half().cpu().numpy()
            )
            for row, tokens, mask in zip(batch.rows, vectors, batch.mask, strict=True):
                file.seek(windows.bounds[row] * tokens[0].nbytes)
                file.write(tokens[mask].tobytes())
            done += int(batch.mask.sum())
            progress("Encoding posts", done, len(windows.ids))


def mean_examples(encoder: Encoder, posts: pd.DataFrame, run: TrainingRun) -> Examples:
    """Each window as one token, the mean of its own: all that a model linear in them needs."""
    windows = encode(encoder, posts["text"].tolist(), -1, run.workspace, run.progress)
    means = np.empty((len(windows.post), encoder.width), np.float32)
    for batch in windows.batches(4 * BUDGET):
        inputs = to_inputs(batch, encoder.device)
        means[batch.rows] = token_mean(inputs.tokens, inputs.content).cpu().numpy()
    numbers = np.arange(len(means))
    return examples(
        Windows(numbers, numbers, np.arange(len(means) + 1), windows.post, means), posts
    )
