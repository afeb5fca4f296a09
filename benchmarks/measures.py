"""The paired tests on simulated models, and the bias AUCs' speed beside a loop over scikit-learn.

python -m benchmarks.measures [--trials 1000] [--predictions 1000000]
"""

import numpy as np
import pandas as pd
import typer
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from core.evaluation.measures import auc, macro_f1
from core.fairness.aucs import bias_aucs
from core.fairness.comparison import paired_test
from core.fairness.contrasts import ALPHA
from core.fairness.table import read_predictions

from .timing import seconds, show

# Posts, their share of hate, how far apart the classes score, and the two models' correlation
WORLDS = [
    (2000, 0.3, 1.5, 0.5),
    (2000, 0.02, 1.5, 0.5),
    (200, 0.3, 1.5, 0.0),
    (200, 0.3, 1.5, 0.98),
    (200, 0.3, 3.5, 0.5),
    (50, 0.2, 1.5, 0.5),
]


def rejections(trials: int, world: tuple, ahead: float = 0.0) -> list[float]:
    """How often AUC and macro-F1 are called different. Unless one is `ahead`, they are not."""
    (posts, share, apart, alike), random, found = world, np.random.default_rng(0), []
    hate = np.arange(posts) < share * posts
    for _ in range(trials):
        common, *own = random.normal(size=(3, posts))
        first, second = (
            (hate - 0.5) * distance + alike**0.5 * common + (1 - alike) ** 0.5 * noise
            for distance, noise in zip((apart + ahead, apart), own, strict=True)
        )
        pairs = [
            (auc(hate, first), auc(hate, second)),
            (macro_f1(hate, first > 0), macro_f1(hate, second > 0)),
        ]
        found.append([paired_test(*pair, hate.sum())["p"] < ALPHA for pair in pairs])
    return np.mean(found, 0).tolist()


def looped(hate: np.ndarray, scores: np.ndarray, members: list[np.ndarray]) -> np.ndarray:
    """(groups, 3): subgroup, BPSN and BNSP AUC, each from its own subset."""
    subsets = [(inside, inside != hate, inside == hate) for inside in members]
    return np.array([[roc_auc_score(hate[s], scores[s]) for s in each] for each in subsets])


def speed(predictions: int, groups: int = 24) -> None:
    random = np.random.default_rng(0)
    hate, group = random.random(predictions) < 0.3, random.integers(groups, size=predictions)
    scores = expit(random.normal(2 * hate - 1 + group / groups))
    table = pd.DataFrame({"label": hate.astype(int), "p_hate": scores, "group": group + 10})
    data, members = read_predictions(table), [group == g for g in range(groups)]
    own, found = seconds(lambda: bias_aucs(data), 3), []
    peer = seconds(lambda: found.append(looped(hate, scores, members)))
    differs = abs(bias_aucs(data)[0].filter(like="_auc").to_numpy() - found[0]).max()
    show(
        [[predictions, own, peer, round(peer / own), f"{differs:.0e}"]],
        *("Predictions", "hatelens, s", "scikit-learn, s", "Times as fast", "Largest difference"),
    )


def main(trials: int = 1000, predictions: int = 1_000_000) -> None:
    rows: list[list[object]] = [
        [*world, *rejections(trials, world), rejections(trials, world, 0.3)[0]] for world in WORLDS
    ]
    show(rows, "Posts", "Hate", "Apart", "Alike", "AUC", "Macro-F1", "AUC, with one model ahead")
    speed(predictions)


if __name__ == "__main__":
    typer.run(main)
