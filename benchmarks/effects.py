"""A fine-tuned Space Model's word effects: are they Shapley values, and what do they cost?

Each table has the model with its head, and the same weights without it, which split exactly.
"""

import tomllib
from functools import partial
from pathlib import Path
from statistics import median
from time import process_time

import numpy as np
import typer

import core
from core.detectors.loading import restore
from core.detectors.neural import NeuralDetector, hate_logits
from core.detectors.protocol import Detector
from core.detectors.shapley import paired_orders, shapley_values
from core.detectors.store import read_model, save_model
from core.evaluation.predictions import held_out_posts
from core.text.words import split_words
from core.training.effects import scoring_weights
from core.workspace.folders import default_workspace

from .timing import fresh_home, show

ORDERS = 32
MOST_WORDS = 50  # nine in ten validation posts; the reference costs the square of the length
SAVED_POSTS = Path(__file__).with_name("saved-posts.toml")


def sampled_values(detector: NeuralDetector, texts: list[str], pairs: int) -> list[np.ndarray]:
    """Each word's Shapley value, for posts of one window."""
    posts = [split_words(text) for text in texts]
    windows, score = detector.runtime.reader.read(posts), partial(hate_logits, detector.runtime)
    orders = partial(paired_orders, pairs=pairs, random=np.random.default_rng(1))
    empty = detector.score([""]).logits["hate"].item()
    values = shapley_values(score, windows, score(windows), empty, orders)
    ends, real = np.cumsum([len(post.spans) for post in posts]), windows.word >= 0
    return np.split(np.bincount(windows.word[real], values[real], ends[-1]), ends[:-1])


def short_posts(detector: NeuralDetector, texts: list[str]) -> list[str]:
    posts = [split_words(text) for text in texts]
    windows = np.bincount(detector.runtime.reader.read(posts).post)
    return [
        post.text
        for post, count in zip(posts, windows, strict=True)
        if count == 1 and 3 <= len(post.spans) <= MOST_WORDS
    ]


def correlations(ours: list[np.ndarray], theirs: list[np.ndarray]) -> list[float]:
    """Over all words, and the mean within a post."""
    within = [np.corrcoef(one, other)[0, 1] for one, other in zip(ours, theirs, strict=True)]
    return [np.corrcoef(np.concatenate(ours), np.concatenate(theirs))[0, 1], np.nanmean(within)]


def contributions(detector: Detector, texts: list[str]) -> list[np.ndarray]:
    return [explanation.scores[:, 2] for explanation in detector.explain(texts)]


def agreement(detectors: dict[str, Detector], in_torch: NeuralDetector, texts: list[str]) -> None:
    reference = sampled_values(in_torch, texts, ORDERS // 2)
    rows: list[list[object]] = [
        [name, *correlations(contributions(detector, texts), reference)]
        for name, detector in detectors.items()
    ]
    show(rows, f"Correlation with {ORDERS} orders, {len(texts)} posts", "All words", "In a post")


def saving_words(detectors: dict[str, Detector], in_torch: NeuralDetector) -> None:
    """How often the word that saves a post is its strongest push toward non-hate."""
    sets = tomllib.loads(SAVED_POSTS.read_text("utf-8"))
    marked = [post for posts in sets.values() for post in posts]
    kinds = np.repeat(list(sets), [len(posts) for posts in sets.values()])
    texts = [post.replace("[", "").replace("]", "") for post in marked]
    methods = {name: contributions(detector, texts) for name, detector in detectors.items()}
    methods[f"Sampled, {ORDERS} orders"] = sampled_values(in_torch, texts, ORDERS // 2)
    harmless, rows = detectors["The head"].predict(texts) < 0.5, []
    for name, values in methods.items():
        right = np.array(
            [
                pushes.min() < 0 and split_words(text).spans[pushes.argmin()][0] == post.index("[")
                for post, text, pushes in zip(marked, texts, values, strict=True)
            ]
        )
        by_kind = [right[kinds == kind].mean() for kind in sets]
        rows.append([name, right.mean(), *by_kind, right[harmless].mean()])
    counts = [f"{kind} ({len(posts)})" for kind, posts in sets.items()]
    show(rows, "Saving word", f"All ({len(texts)})", *counts, f"Not flagged ({harmless.sum()})")


def cost(detectors: dict[str, Detector], texts: list[str]) -> None:
    """In processor time. A graph runs its head whenever it runs, so the base has no head."""
    jobs = {
        "Scoring, with no head": detectors["The exact split"].score,
        "Scoring": detectors["The head"].score,
        "Explaining": detectors["The head"].explain,
    }
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(7):
        for name, job in jobs.items():
            start = process_time()
            job(texts)
            times[name].append(process_time() - start)
    base = median(times["Scoring, with no head"])
    rows: list[list[object]] = [
        [name, 1000 * median(taken) / len(texts), median(taken) / base]
        for name, taken in times.items()
    ]
    show(rows, "Cost", "Milliseconds a post", "Ratio")


def main(model: str = "space", posts: int = 200) -> None:
    card, weights = read_model(model, default_workspace())
    validation = held_out_posts(core.load_dataset("hate-mix"), "validation", [card])
    texts = validation["text"].sample(2 * posts, random_state=0).tolist()
    detectors = {"The head": core.load_detector(model)}
    with fresh_home():
        bare = card.model_copy(update={"name": "bare"})
        save_model(bare, scoring_weights(weights), default_workspace())
        detectors["The exact split"] = core.load_detector("bare")
    in_torch = restore(card, weights, default_workspace())
    assert isinstance(in_torch, NeuralDetector)
    cost(detectors, texts)
    saving_words(detectors, in_torch)
    agreement(detectors, in_torch, short_posts(in_torch, texts)[:posts])


if __name__ == "__main__":
    typer.run(main)
