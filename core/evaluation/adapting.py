"""Teaching a detector a community's own rules, and saying whether that helped."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from ..datasets.dataset import Data, as_dataset, load_dataset
from ..datasets.mix import DEV_SUITE
from ..datasets.splits import held_out
from ..detectors.kinds import DEFAULT_MODEL
from ..detectors.loading import load_detector
from ..detectors.protocol import Detector
from ..errors import HatelensError
from ..progress import Progress, silent
from ..text.words import fingerprint
from ..workspace.folders import Workspace, default_workspace
from .verdicts import note_on

FEWEST = 10  # posts of each class
HELD_OUT = 4  # one post in this many
ALPHA = 0.05


@dataclass(frozen=True)
class Adaptation:
    table: pd.DataFrame  # `posts`, `figure`, `n`, `before` and `after`
    finding: str


def adapt(
    dataset: Data,
    name: str,
    model: str = DEFAULT_MODEL,
    *,
    overwrite: bool = False,
    progress: Progress = silent,
    workspace: Workspace | None = None,
) -> Adaptation:
    """Save a copy of a fine-tuned model that has learned from three quarters of these posts.

    The two are compared on the other quarter, and on the development suite for what was forgotten.
    A post's text decides whether it is held out, so it stays held out as more are labelled.

    >>> adapt(posts, "our-rules").finding  # doctest: +SKIP
    """
    from ..training.train import train

    workspace = workspace or default_workspace()
    dataset = as_dataset(dataset, workspace)
    before = load_detector(model, workspace=workspace)
    if not before.card.recipe.fine_tuned:
        raise HatelensError(f"Only a fine-tuned Space Model, such as {DEFAULT_MODEL}, can adapt.")
    posts = dataset.posts[[not note_on(text, before.card) for text in dataset.posts["text"]]]
    kept = posts["text"].map(fingerprint) % HELD_OUT == 0
    posts = posts.assign(split=np.where(kept, "validation", "train"))
    hate, other = (int((posts["label"] == label).sum()) for label in (1, 0))
    if min(hate, other) < FEWEST or (posts.groupby("split")["label"].nunique() == 2).sum() < 2:
        raise HatelensError(
            f"There are {hate} hateful posts and {other} others to learn from, which is too few. "
            f"Decide more: it takes at least {FEWEST} of each, and works better with 50."
        )
    data = replace(dataset, posts=posts.reset_index(drop=True))
    after = train(
        "space",
        data,
        name,
        start=model,
        overwrite=overwrite,
        progress=progress,
        workspace=workspace,
    )
    progress("Comparing", 0, 1)
    own = held_out(data.split("validation"), before.card.trained_on)
    suite = held_out(load_dataset(DEV_SUITE, workspace=workspace).posts, after.card.seen)
    right = _right(own, before, after)
    table, finding = _figures("Held-out decisions", right), _gain(right)
    if suite.empty:
        return Adaptation(table, finding)
    right = _right(suite, before, after)
    table = pd.concat([table, _figures("General test posts", right)], ignore_index=True)
    return Adaptation(table, f"{finding} {_cost(right)}")


def _right(posts: pd.DataFrame, before: Detector, after: Detector) -> pd.DataFrame:
    """For each post, whether each model's verdict matches its label."""
    texts, hate = posts["text"].tolist(), posts["label"].to_numpy(bool)
    models = {"before": before, "after": after}
    right = {when: (m.predict(texts) >= m.card.threshold) == hate for when, m in models.items()}
    return pd.DataFrame(right | {"hate": hate})


def _figures(title: str, right: pd.DataFrame) -> pd.DataFrame:
    both, hate = right[["before", "after"]], right["hate"]
    parts = {"Verdicts right": both, "Hate caught": both[hate], "Other posts flagged": ~both[~hate]}
    return pd.DataFrame(
        {"posts": title, "figure": figure, "n": len(part), **part.mean()}
        for figure, part in parts.items()
    )


def _gain(right: pd.DataFrame) -> str:
    """By McNemar's exact test, on the posts whose verdict changed."""
    before, after = right["before"], right["after"]
    mended, broken = int((after & ~before).sum()), int((before & ~after).sum())
    counts = f"{after.sum()} of {len(right)} held-out decisions, against {before.sum()} before"
    if mended + broken and binomtest(mended, mended + broken).pvalue < ALPHA:
        return f"It is {'better' if mended > broken else 'worse'}: it agrees with {counts}."
    if mended > broken:
        return f"It is not clearly better: it agrees with {counts}, and that could be chance."
    return f"It is no better: it agrees with {counts}."


def _cost(right: pd.DataFrame) -> str:
    before, after = right["before"].mean(), right["after"].mean()
    return f"On general test posts, {after:.1%} of its verdicts are right, against {before:.1%}."
