"""Scores into probabilities that mean what they say."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit


def platt(
    scores: np.ndarray, labels: np.ndarray, keep_verdicts: bool = False
) -> tuple[float, float]:
    """a > 0 and b such that sigmoid(a·score + b) fits the labels (Platt 1999).

    His softened targets keep a small, separable validation set from giving certainty.
    With `keep_verdicts`, b is 0 and no score changes sign.
    """
    hate, other = labels.sum(), len(labels) - labels.sum()
    targets = np.where(labels, (hate + 1) / (hate + 2), 1 / (other + 2))
    spread = scores.std() + 1e-9
    design = np.column_stack([scores / spread, np.ones(len(scores))])

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        logits = design @ line
        slope = design.T @ (expit(logits) - targets) / len(logits)
        return np.mean(np.logaddexp(0, logits) - targets * logits), slope

    bounds = [(0.01, None), (0, 0) if keep_verdicts else (None, None)]
    a, b = minimize(loss, np.array([1.0, 0.0]), jac=True, bounds=bounds).x
    return float(a / spread), float(b)
