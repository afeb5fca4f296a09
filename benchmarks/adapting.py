"""A community's own rule, learned from 200 decisions: what is gained, and what is forgotten.

    python -m benchmarks.adapting

Attacks on age count as hate. Ninety decisions are on posts about age, and the rest on posts of Gab.
"""

import tomllib
from pathlib import Path

import pandas as pd
import typer

import core
from core.datasets.mix import DEV_SUITE, TRAFFIC_SUITE
from core.detectors.protocol import Detector

from .timing import command, fresh_home, show

RULE = tomllib.loads(Path(__file__).with_name("age-rule.toml").read_text("utf-8"))
DECISIONS = 200


def decisions() -> pd.DataFrame:
    rows = [(text, choice) for choice, texts in RULE["decided"].items() for text in texts]
    others = (
        core.load_dataset("gab").split("validation").sample(DECISIONS - len(rows), random_state=0)
    )
    rows += zip(others["text"], others["grade"], strict=True)
    return pd.DataFrame(rows, columns=["text", "decision"])


def figures(detector: Detector) -> dict[str, float]:
    def flagged(texts: list[str]) -> float:
        return (detector.predict(texts) >= detector.card.threshold).mean()

    found = {
        "Fresh attacks on age caught": flagged(RULE["fresh"]["hate"]),
        "Fresh harmless posts about age flagged": flagged(RULE["fresh"]["fine"]),
    }
    for name, suite in {"hard cases": DEV_SUITE, "traffic": TRAFFIC_SUITE}.items():
        summary = core.evaluate(detector, core.load_dataset(suite)).summary
        found[f"Development suite of {name}: accuracy"] = summary["accuracy"]
    posts = core.load_dataset("vidgen").split("validation").groupby("label")["text"]
    found["Vidgen's validation posts: hate caught"] = flagged(posts.get_group(1).tolist())
    found["Vidgen's validation posts: others flagged"] = flagged(posts.get_group(0).tolist())
    return found


def main() -> None:
    with fresh_home() as folder:
        decisions().to_csv(table := Path(folder, "decisions.csv"), index=False)
        before = figures(core.load_detector())
        taken, _ = command("adapt", "--dataset", table, "--name", "adapted")
        after = figures(core.load_detector("adapted"))
    show(
        [[name, 100 * before[name], 100 * after[name]] for name in before],
        "Per cent",
        "Before",
        "After",
    )
    print(f"`hatelens adapt` took {taken:.0f} s.")


if __name__ == "__main__":
    typer.run(main)
