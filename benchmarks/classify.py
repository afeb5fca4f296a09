"""Posts a second, beside unitary/toxic-bert: the same posts, one run, no cached results.

    python -m benchmarks.classify [--dataset davidson] [--posts 512]

With HATELENS_FLOAT32=1, hatelens runs as it does on a processor without bfloat16.
"""

import time
from collections.abc import Callable
from statistics import median

import torch
import typer
from captum.attr import LayerIntegratedGradients
from tabulate import tabulate
from transformers import pipeline

import core
from core.detectors.networks.device import best_precision
from core.text.words import normalise

PEER = "unitary/toxic-bert"
Job = Callable[[list[str]], object]


def rate(job: Job, texts: list[str]) -> float:
    normalise.cache_clear()
    start = time.perf_counter()
    job(texts)
    return len(texts) / (time.perf_counter() - start)


def peer_classifier(dtype: torch.dtype) -> Job:
    classifier = pipeline("text-classification", PEER, dtype=dtype)
    return lambda texts: classifier(texts, batch_size=32, truncation=True)


def peer_explainer() -> Job:
    """Integrated gradients with Captum's default of 50 steps, from padding tokens."""
    peer = pipeline("text-classification", PEER)
    gradients = LayerIntegratedGradients(
        lambda ids: peer.model(ids).logits, peer.model.bert.embeddings
    )

    def explain(texts: list[str]) -> None:
        for text in texts:
            ids = peer.tokenizer(text, return_tensors="pt", truncation=True)["input_ids"]
            gradients.attribute(ids, baselines=torch.zeros_like(ids), target=0)

    return explain


def main(dataset: str = "davidson", posts: int = 512, explained: int = 6) -> None:
    texts = (
        core.load_dataset(dataset).split("test")["text"].sample(posts + 32, random_state=0).tolist()
    )
    warm_up, texts = texts[:32], texts[32:]
    space = core.load_detector("space")

    def ours(batch: list[str]) -> object:
        return core.classify(space, batch, explain=True)

    peers = [("pipeline, batches of 32, float32", peer_classifier(torch.float32), texts)]
    if best_precision() != torch.float32:
        peers.append(
            ("pipeline, batches of 32, bfloat16", peer_classifier(best_precision()), texts)
        )
    peers.append(("integrated gradients, float32", peer_explainer(), texts[:explained]))
    ours(warm_up)
    own = median(rate(ours, texts) for _ in range(3))
    rows = [[f"hatelens with explanations, {best_precision()}", len(texts), own, 1.0]]
    for name, job, sample in peers:
        job(warm_up[: max(1, len(sample) // 16)])
        theirs = rate(job, sample)
        rows.append([f"toxic-bert, {name}", len(sample), theirs, own / theirs])
    print(
        tabulate(rows, ["", "Posts", "Posts a second", "Times as fast"], "github", floatfmt=".2f")
    )


if __name__ == "__main__":
    typer.run(main)
