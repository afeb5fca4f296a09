"""Classifying, beside unitary/toxic-bert: the same posts, one run, no cached results.

python -m benchmarks.classify [--posts 256] [--explained 3]
"""

import subprocess
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
import typer
from captum.attr import LayerIntegratedGradients
from transformers import pipeline

import core
from core.detectors.kinds import DEFAULT_MODEL
from core.detectors.networks.device import best_precision
from core.detectors.networks.restoring import restore_network
from core.detectors.networks.runtime import TorchRuntime
from core.detectors.neural import NeuralDetector
from core.detectors.protocol import Detector
from core.detectors.store import read_model
from core.workspace.files import ROOT
from core.workspace.folders import default_workspace

from .timing import seconds, show

PEER = "unitary/toxic-bert"
POST = "Refugees are welcome here"
PEER_SCRIPT = f"""
from transformers import pipeline
print(pipeline("text-classification", {PEER!r})({POST!r}))
"""
LONG = 250  # characters, from which a comment counts as long
Job = Callable[[list[str]], object]


def rate(job: Job, texts: list[str], repeats: int = 1) -> float:
    """Posts a second, with nothing remembered of the texts or their words."""
    modules = [module for name, module in sys.modules.items() if name.startswith("core.text.")]
    functions = (found for module in modules for found in vars(module).values())
    caches = [f for f in functions if hasattr(f, "cache_info") and f.cache_info().maxsize]

    def uncached() -> None:
        for cache in caches:
            cache.cache_clear()
        job(texts)

    job(texts[: len(texts) // 8 + 1])
    return len(texts) / seconds(uncached, repeats)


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


def from_the_shell() -> None:
    lines = {
        "hatelens classify": ["-m", "core", "classify", POST],
        "import torch": ["-c", "import torch"],
        "A script with toxic-bert": ["-c", PEER_SCRIPT],
    }
    run = partial(subprocess.run, cwd=ROOT, check=True, capture_output=True)
    times = {
        name: seconds(partial(run, [sys.executable, *line]), 5) for name, line in lines.items()
    }
    rows = [[name, taken, taken / times["hatelens classify"]] for name, taken in times.items()]
    show(rows, "One post, in a new process", "Seconds", "Times as long")


def in_bulk(detector: Detector, posts: int, explained: int) -> None:
    comments = core.load_dataset("measuring-hate-speech").split("validation")["text"]
    corpora = {
        "Tweets": core.load_dataset("davidson").split("validation")["text"],
        "Long comments": comments[comments.str.len() >= LONG],
    }
    precisions = dict.fromkeys([best_precision(), torch.float32])
    peers = {f"pipeline, {dtype}": (peer_classifier(dtype), posts) for dtype in precisions}
    peers["integrated gradients"] = (peer_explainer(), explained)
    rows: list[list[object]] = []
    for corpus, every in corpora.items():
        texts = every.sample(posts, random_state=0).tolist()
        ours = rate(partial(core.classify, detector, explain=True), texts, 5)
        for name, (job, count) in peers.items():
            theirs = rate(job, texts[:count])
            rows.append([corpus, name, ours, theirs, ours / theirs])
    show(rows, "Posts a second", "toxic-bert", "hatelens, explained", "Peer", "Times as fast")


def beside_float32(compiled: Detector) -> None:
    workspace = default_workspace()
    card, weights = read_model(DEFAULT_MODEL, workspace)
    exact = NeuralDetector(card, TorchRuntime(restore_network(card, weights, workspace).eval()))
    data = core.load_dataset("vidgen")
    results = [core.evaluate(detector, data, "validation") for detector in (compiled, exact)]
    ours, theirs = (result.predictions["p_hate"] for result in results)
    texts = results[0].predictions["post"][:300]
    alone = np.concatenate([compiled.predict([text]) for text in texts])
    rows: list[list[object]] = [
        ["Macro-F1, compiled", 100 * results[0].summary["macro_f1"]],
        ["Macro-F1, torch in float32", 100 * results[1].summary["macro_f1"]],
        ["Mean difference in p_hate", (ours - theirs).abs().mean()],
        ["Largest difference in p_hate", (ours - theirs).abs().max()],
        ["Largest change when scored alone", np.nanmax(np.abs(alone - ours[:300]))],
    ]
    show(rows, f"Vidgen's {len(ours):,} validation posts", "")


def main(posts: int = 256, explained: int = 3) -> None:
    detector = core.load_detector()  # its first use compiles it
    in_bulk(detector, posts, explained)
    from_the_shell()
    beside_float32(detector)


if __name__ == "__main__":
    typer.run(main)
