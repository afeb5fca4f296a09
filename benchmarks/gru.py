"""Training a GRU, beside a plain PyTorch loop over the same tokens padded to a fixed length.

    python -m benchmarks.gru [--dataset davidson] [--epochs 3]

Both have the same frozen vectors, size, pooling, optimiser, class weights and calibration. The
time for hatelens is the whole of `train`, with reading, validation and saving; the loop's is its
steps alone.
"""

import numpy as np
import torch
import typer
from sklearn.metrics import f1_score
from torch import Tensor, nn

import core
from core.datasets.dataset import Dataset
from core.text.words import split_words
from core.training.calibration import platt

from .timing import fresh_home, seconds, show

UNITS, BATCH = 200, 64


def plain_loop(dataset: Dataset, epochs: int) -> tuple[float, float, int]:
    """Seconds an epoch, test macro-F1, and the length, which holds 99% of the posts whole."""
    posts = dataset.posts
    forms = [split_words(text).forms for text in posts["text"]]
    found, rows = core.load_embedding("builtin").lookup(list({w for post in forms for w in post}))
    index, length = (
        {w: i for i, w in enumerate(found, 1)},
        int(np.quantile(list(map(len, forms)), 0.99)),
    )
    ids = torch.tensor(
        [([index.get(w, 0) for w in post] + [0] * length)[:length] for post in forms]
    )
    labels = torch.tensor(posts["label"].to_numpy(), dtype=torch.float32)
    train, validation, test = (
        torch.tensor(np.flatnonzero(posts["split"] == s)) for s in ("train", "validation", "test")
    )
    torch.manual_seed(0)
    table = nn.Embedding.from_pretrained(
        torch.tensor(np.pad(rows, ((1, 0), (0, 0)))) * rows.shape[1] ** 0.5 / 2
    )
    gru = nn.GRU(rows.shape[1], UNITS, batch_first=True, bidirectional=True)
    head = nn.Sequential(nn.Dropout(0.2), nn.Linear(2 * UNITS, 1))
    optimiser = torch.optim.Adam([*gru.parameters(), *head.parameters()], 0.001)
    weights = 0.5 / torch.stack([1 - labels[train].mean(), labels[train].mean()])

    def logits(batch: Tensor) -> Tensor:
        return head(gru(table(ids[batch]))[0].amax(1))[:, 0]

    def epoch() -> None:
        for batch in train[torch.randperm(len(train))].split(BATCH):
            optimiser.zero_grad()
            truth = labels[batch]
            nn.functional.binary_cross_entropy_with_logits(
                logits(batch), truth, weights[truth.long()]
            ).backward()
            optimiser.step()

    taken = seconds(epoch, epochs)
    head.eval()
    with torch.no_grad():
        checking, testing = (
            torch.cat(list(map(logits, part.split(256)))).numpy() for part in (validation, test)
        )
    a, b = platt(checking, labels[validation].numpy())
    return taken, f1_score(labels[test], a * testing + b >= 0, average="macro"), length


def main(dataset: str = "davidson", epochs: int = 3) -> None:
    with fresh_home():
        data = core.load_dataset(dataset)
        theirs, their_f1, length = plain_loop(data, epochs)
        ours = (
            seconds(lambda: core.train("gru", data, "timed", epochs=epochs, units=UNITS)) / epochs
        )
        our_f1 = core.evaluate(core.load_detector("timed"), data).summary["macro_f1"]
    rows: list[list[object]] = [
        ["hatelens", ours, 100 * our_f1, theirs / ours],
        [f"Plain loop, {length} tokens", theirs, 100 * their_f1, 1.0],
    ]
    show(rows, "", "Seconds an epoch", "Macro-F1", "Times as fast")


if __name__ == "__main__":
    typer.run(main)
