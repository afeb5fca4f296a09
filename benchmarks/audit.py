"""The audit's tests on simulated data, and its speed beside Fairlearn's bootstrap.

python -m benchmarks.audit [--trials 1000]
"""

import numpy as np
import pandas as pd
import typer
from scipy.special import expit

from core.fairness.audit import audit
from core.fairness.table import read_predictions

from .timing import seconds, show


def simulate(seed: int, planted: float = 1.0, posts: int = 1000, runs: int = 5) -> pd.DataFrame:
    """Hate posts of two groups, each scored by `runs` runs of two variants.

    A post's difficulty has sd 1 on the logit, and each run's noise for a group sd 0.15. `planted`
    multiplies the second group's odds of error in the second variant.
    """
    random = np.random.default_rng(seed)
    variant, run, group, post = np.indices((2, runs, 2, posts)).reshape(4, -1)
    logit = random.normal(-1.4, 1, (2, posts))[group, post]
    logit += (
        random.normal(0, 0.15, (2, runs, 2))[variant, run, group]
        + np.log(planted) * variant * group
    )
    missed = random.random(len(logit)) < expit(logit)
    names = {"group": np.array(["a", "b"])[group], "variant": np.array(["none", "new"])[variant]}
    return pd.DataFrame(
        {"post": group * posts + post, "label": 1, "p_hate": 1.0 - missed, "run": run, **names}
    )


def rejections(trials: int, planted: float) -> dict[str, float]:
    """How often each protocol finds the interaction, at α = .05."""
    found: dict[str, list[bool]] = {"default": [], "paper": []}
    for seed in range(trials):
        data = read_predictions(simulate(seed, planted))
        for protocol, hits in found.items():
            terms = audit(data, protocol=protocol).terms
            hits.append(terms.loc[terms["kind"] == "group:variant", "p"].item() < 0.05)
    return {protocol: float(np.mean(hits)) for protocol, hits in found.items()}


def main(trials: int = 1000, predictions: int = 100_000, draws: int = 100) -> None:
    from fairlearn.metrics import MetricFrame, false_negative_rate, false_positive_rate

    effects = {"No effect": 1.0, "Odds doubled": 2.0}
    show(
        [[name, *rejections(trials, odds).values()] for name, odds in effects.items()],
        "Rejected",
        "Default",
        "Plain Wald",
    )
    random = np.random.default_rng(0)
    label = random.integers(2, size=predictions)
    table = pd.DataFrame(
        {
            "label": label,
            "p_hate": expit(random.normal(2 * label - 1)),
            "group": random.choice(list("abcdefgh"), predictions),
        }
    )
    own = seconds(lambda: audit(table), 3)
    peer = seconds(
        lambda: MetricFrame(
            metrics={"fpr": false_positive_rate, "fnr": false_negative_rate},
            y_true=label,
            y_pred=(table["p_hate"] >= 0.5).astype(int),
            sensitive_features=table["group"],
            n_boot=draws,
            ci_quantiles=[0.025, 0.975],
        )
    )
    show(
        [[predictions, own, peer, round(peer / own)]],
        "Predictions",
        "hatelens, s",
        f"Fairlearn, {draws} draws, s",
        "Times as fast",
    )


if __name__ == "__main__":
    typer.run(main)
