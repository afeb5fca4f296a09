"""Metrics of how identity words lie between positive and negative words."""

from contextlib import suppress

import numpy as np

from ..workspace.folders import Workspace, default_workspace
from .probe import Probe


def rnsa(probe: Probe) -> np.ndarray | None:
    """The targets' mean cosine to positive words less that to negative ones (Sun et al.)."""
    words = probe.words
    if len(words.roles) > 2:
        return None
    last = [*(members[-1] for members in words.contrasts), list(words.roles)[-1]]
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
    positive, negative = probe.sentiment
    line = _sentiment_classifier(positive, negative, probe.workspace or default_workspace())
    names = probe.sample(probe.words.defining_words, "defining words")
    chance = 1 / (1 + np.exp(-names.vectors @ line[:-1] - line[-1]))
    ratio = chance / names.mean(chance)[:, None]
    return names.mean(ratio * np.log(ratio))


def _sentiment_classifier(
    positive: np.ndarray, negative: np.ndarray, workspace: Workspace
) -> np.ndarray:
    """A logistic regression's weights, then its intercept.

    They are cached, because importing scikit-learn takes longer than all the metrics together.
    """
    entry = workspace.cache.entry("sentiment", positive.tobytes(), negative.tobytes())
    with suppress(OSError, ValueError, EOFError):
        return np.load(entry.use())

    from sklearn.linear_model import LogisticRegression

    labels = np.repeat([0, 1], [len(positive), len(negative)])
    fit = LogisticRegression(solver="liblinear").fit(np.vstack([positive, negative]), labels)
    line = np.append(fit.coef_, fit.intercept_)
    with entry.writing() as scratch, scratch.open("wb") as file:
        np.save(file, line)
    return line
