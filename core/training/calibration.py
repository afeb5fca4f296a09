"""Scores into probabilities that mean what they say."""

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

LEAST_SLOPE = 0.01


def platt(
    scores: np.ndarray, labels: np.ndarray, keep_verdicts: bool = False
) -> tuple[float, float]:
    """a > 0 and b such that sigmoid(a·score + b) fits the labels (Platt 1999).

    His softened targets keep a small, separable validation set from giving certainty.
    With `keep_verdicts`, b is 0 and no score changes sign.
    """
    hate, other = labels.sum(), len(labels) - labels.sum()
    targets = np.where(labels, (hate + 1) / (hate + 2), 1 / (other + 2))
    deviation = scores.std() + 1e-9
    # A soft target is a post that stands once in each class, with its weight shared out.
    fit = LogisticRegression(C=np.inf, fit_intercept=not keep_verdicts, tol=1e-6).fit(
        np.tile(scores / deviation, 2)[:, None],
        np.repeat([1, 0], len(scores)),
        np.concatenate([targets, 1 - targets]),
    )
    a, b = fit.coef_.item(), fit.intercept_.item()
    if a < LEAST_SLOPE:  # the scores tell nothing, so every post gets about the usual share
        a = LEAST_SLOPE
        b = 0.0 if keep_verdicts else logit(targets.mean()) - a * scores.mean() / deviation
    return float(a / deviation), float(b)
