"""Debiasing methods that learn from the frequent words which lean furthest to each group."""

from dataclasses import replace

import numpy as np

from ..embeddings.transform import Transform
from .geometric import hard
from .task import Task

LEANING = 2500  # words for each group
ROUNDS, COMPONENTS = 35, 20  # as in the papers of INLP and of double-hard debiasing


def inlp(task: Task) -> list[Transform]:
    """Project out a linear classifier of the group, until none does better than chance.

    Ravfogel et al. 2020. At most a quarter of the dimensions are given up.
    """
    from scipy.linalg import orth
    from sklearn.linear_model import LogisticRegression

    rows, groups = task.most_biased(LEANING)
    vectors, count = task.common[1][rows].astype(float), groups.max() + 1
    basis = np.empty((vectors.shape[1], 0))
    for _ in range(max(1, min(ROUNDS, len(basis) // 4 // (count - 1)))):
        rest = vectors - vectors @ basis @ basis.T
        classifier = LogisticRegression(max_iter=300).fit(rest, groups)
        if basis.size and classifier.score(rest, groups) < 1 / count + 0.02:
            break
        basis = orth(np.hstack([basis, classifier.coef_.T]), rcond=1e-6)
    return [Transform(basis.T, basis)]


def leace(task: Task) -> list[Transform]:
    """The least change after which no linear classifier can tell the group (Belrose et al. 2023).

    x − W⁺ P W (x − μ), where W whitens, and P projects on the span of W·Cov(x, group).
    """
    from scipy.linalg import orth

    rows, groups = task.most_biased(LEANING)
    vectors = task.common[1][rows].astype(float)
    mean = vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    used = variances > 1e-9 * variances[-1]
    roots, axes = np.sqrt(variances[used]), axes[:, used]
    means = np.array([vectors[groups == group].mean(axis=0) for group in np.unique(groups)])
    span = orth(((means - mean) @ axes / roots).T, rcond=1e-6)
    left, right = axes / roots @ span, (axes * roots @ span).T
    return [Transform(right, left, mean @ left @ right)]


def double_hard(task: Task) -> list[Transform]:
    """Centre, remove the principal component that carries word frequency, and hard-debias.

    Wang et al. 2020. It is the one without which the most biased words cluster least by group.
    """
    from sklearn.cluster import KMeans
    from sklearn.metrics.cluster import contingency_matrix

    rows, groups = task.most_biased(500)
    vectors = task.common[1]
    mean = vectors.mean(axis=0, dtype=float)
    moment = vectors.T @ vectors / len(vectors) - np.outer(mean, mean)
    components = np.linalg.eigh(moment)[1].T[::-1][:COMPONENTS]
    steps = [Transform(u[None], u[:, None], -mean) for u in components]

    def purity(step: Transform) -> float:
        moved = step.affine(vectors[rows])
        moved = moved - moved @ task.basis.T @ task.basis
        clusters = KMeans(groups.max() + 1, n_init=1, random_state=0).fit_predict(moved)
        return contingency_matrix(groups, clusters).max(axis=0).sum()

    step = min(steps, key=purity)
    centred = replace(task.embedding, transforms=(*task.embedding.transforms, step))
    return [step, *hard(replace(task, embedding=centred))]
