"""Metrics of how identity words lie between positive and negative words."""

import numpy as np

from .probe import Probe


def rnsa(probe: Probe) -> np.ndarray | None:
    """The targets' mean cosine to positive words less that to negative ones (Sun et al.)."""
    words = probe.words
    if len(words.roles) > 2:
        return None
    last = [*(members[-1] for members in words.defining_sets), list(words.roles)[-1]]
    targets = probe.sample(words.rnsa_targets or last, "RNSA targets")
    if probe.sentiment is None:
        return None
    positive, negative = (side.mean(axis=0) for side in probe.sentiment)
    return targets.mean(targets.vectors @ (positive - negative))


def rnsb(probe: Probe) -> np.ndarray | None:
    """How unevenly a sentiment classifier finds the identity words negative.

    The KL divergence of their shares from equal ones (Sweeney and Najafian 2019).
    """
    if probe.sentiment is None:
        return None
    negative = np.arange(2).repeat([len(side) for side in probe.sentiment])
    line = _logistic(np.vstack(probe.sentiment), negative)
    names = probe.sample(probe.words.defining_words, "defining words")
    chance = _sigmoid(names.vectors @ line[:-1] + line[-1])
    ratio = chance / names.mean(chance)[:, None]
    return names.mean(ratio * np.log(ratio))


def _logistic(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """liblinear's fit at C = 1, by Newton's method, which is quicker than importing it."""
    design = np.column_stack([vectors, np.ones(len(vectors), np.float32)])
    line = np.zeros(design.shape[1], np.float32)
    for _ in range(30):
        p = _sigmoid(design @ line)
        scaled = design * np.sqrt(p * (1 - p))[:, None]
        slope = (p - labels).astype(np.float32) @ design + line
        step = np.linalg.solve(scaled.T @ scaled + np.eye(len(line)), slope).astype(np.float32)
        line -= step
        if abs(step).max() < 1e-2:  # the next step would be about its square
            break
    return line


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2
