"""The audit's tests on simulated data, and its speed beside Fairlearn's bootstrap.

python -m benchmarks.audit [--trials 400] [--draws 100]
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import typer
from scipy.special import expit

from core.fairness.audit import audit
from core.fairness.contrasts import ALPHA
from core.fairness.regression import CHANGE, GAP

from .timing import seconds, show


@dataclass(frozen=True)
class World:
    """Hate posts of some groups, each scored by `runs` runs of two variants.

    A post's difficulty has sd 1 on the logit, and each run's noise for a group sd 0.15.
    """

    level: float = -1.4  # the log-odds of error on a typical post
    sizes: tuple[int, ...] = (1000, 1000)
    runs: int = 5
    shift: float = 0.0  # what the second variant adds to every group's log-odds
    twins: bool = False  # whether the variants share their luck on a post, and so mostly agree


UNEQUAL = (2000, 100, 10, 20, 50, 300)
WORLDS = {
    "24%, 2 × 1,000 posts, 5 runs": World(),
    "1%, 2 × 200, 5 runs": World(-5.1, (200, 200)),
    "99%, 2 × 200, 5 runs": World(5.1, (200, 200)),
    "3%, 2 × 50": World(-4, (50, 50), 1),
    "97%, 2 × 50": World(4, (50, 50), 1),
    "0.3%, 6 groups of 10 to 2,000": World(-6.3, UNEQUAL, 1),
    "99.7%, 6 groups of 10 to 2,000": World(6.3, UNEQUAL, 1),
    "0.3% then 2%, the same groups": World(-6.3, UNEQUAL, 1, 2.0),
    "24% then 27%, the same groups, detectors that mostly agree": World(
        -1.4, UNEQUAL, 1, 0.2, True
    ),
    "24%, 7 × 150": World(-1.4, (150,) * 7, 1),
}


def simulate(seed: int, planted: float = 1.0, world: World | None = None) -> pd.DataFrame:
    """`planted` multiplies the second group's odds of error in the second variant."""
    random, world = np.random.default_rng(seed), world or World()
    groups, posts = len(world.sizes), sum(world.sizes)
    variant, run, post = np.indices((2, world.runs, posts)).reshape(3, -1)
    group = np.repeat(range(groups), world.sizes)[post]
    logit = random.normal(world.level, 1, posts)[post] + world.shift * variant
    logit += np.log(planted) * variant * (group == 1)
    if world.runs > 1:  # with one run, the tests speak of that very model
        logit += random.normal(0, 0.15, (2, world.runs, groups))[variant, run, group]
    luck = random.random(posts)[post] if world.twins else random.random(len(logit))
    names = {
        "group": np.array(list("abcdefg"))[group],
        "variant": np.array(["none", "new"])[variant],
    }
    return pd.DataFrame(
        {"post": post, "label": 1, "p_hate": 1.0 - (luck < expit(logit)), "run": run, **names}
    )


def rejections(
    trials: int, planted: float = 1.0, world: World | None = None, protocol: str = "default"
) -> dict[str, float]:
    """How often, at α = .05, b's terms reject, and the finding calls a pair clear."""
    found = []
    for seed in range(trials):
        result = audit(simulate(seed, planted, world), "a", protocol=protocol)
        p = result.terms.set_index("term")["p"]
        clear = set(result.pairs.loc[result.pairs["p_adjusted"] < ALPHA, "kind"])
        found.append(
            {
                "Group term": p["group[b]"] < ALPHA,
                "Interaction": p["group[b]:variant[new]"] < ALPHA,
                "Any gap": GAP in clear,
                "Any change": CHANGE in clear,
            }
        )
    return pd.DataFrame(found).mean().to_dict()


def false_alarms(trials: int) -> None:
    rows = {name: rejections(trials, world=world) for name, world in WORLDS.items()}
    rows["The first, by plain Wald"] = rejections(trials, protocol="paper")
    rows["The first, with b's odds doubled in one variant"] = rejections(trials, 2.0)
    show(
        [[name, *row.values()] for name, row in rows.items()], "Errors", *next(iter(rows.values()))
    )


def speed(predictions: int, draws: int) -> None:
    from fairlearn.metrics import MetricFrame, false_negative_rate, false_positive_rate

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


def main(trials: int = 400, predictions: int = 100_000, draws: int = 100) -> None:
    """With 0 trials or 0 draws, that part is left out."""
    if trials:
        false_alarms(trials)
    if draws:
        speed(predictions, draws)


if __name__ == "__main__":
    typer.run(main)
