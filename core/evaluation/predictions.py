"""The predictions table, built in one place, of posts that the models have not learned from.

`label` is the truth, and `p_hate` a model's score. Its `attrs` say how it was made.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..datasets.dataset import Dataset, load_dataset
from ..datasets.groups import grouped
from ..datasets.splits import held_out
from ..detectors.card import Card
from ..detectors.protocol import Detector
from ..errors import HatelensError
from ..progress import Progress, silent
from ..tables.labels import HATE, OFFENSIVE
from ..text.words import fingerprint
from ..workspace.folders import Workspace, default_workspace

BY = "by "  # a column `by target` holds that grouping


def dataset_for(card: Card, source: str, **options: Any) -> Dataset:
    """The data set with the model's positive class, and with its splits if it learned from it."""
    same = card.dataset == source.lower() or source.endswith(card.dataset or "\0")
    return load_dataset(source, card.positive, card.protocol if same else "publisher", **options)


def held_out_posts(dataset: Dataset, split: str, cards: Sequence[Card]) -> pd.DataFrame:
    """A split's posts that can test all of these models, indexed by their places in it.

    The training split is given whole: whoever asks for it wants the learned posts.
    """
    posts = dataset.split(split)
    for card in cards if split.lower() != "train" else []:
        validating = split.lower() == "validation"
        posts = held_out(posts, card.learned(dataset.checksum) if validating else card.seen)
        if posts.empty:
            raise HatelensError(f"{card.name} learned from all these posts. Test it on others.")
    return posts


def predictions_frame(
    posts: pd.DataFrame, groupings: Sequence[str], workspace: Workspace | None
) -> pd.DataFrame:
    """The columns that are the same for every model. `group` is the first grouping's."""
    table = pd.DataFrame({"post": posts["text"], "label": posts["label"]})
    table["group"] = posts.get("group", "")
    for by in groupings:
        table[BY + by] = grouped(posts, by, workspace or default_workspace())
    if groupings:
        table["group"] = table[BY + groupings[0]]
    return table.assign(kind=posts["kind"]) if "kind" in posts else table


def with_scores(frame: pd.DataFrame, p_hate: np.ndarray, variant: str, run: int) -> pd.DataFrame:
    table = frame.reset_index(drop=True).assign(variant=variant, run=run)
    table.insert(2, "p_hate", p_hate)
    return table


def predict(
    detector: Detector,
    dataset: Dataset,
    split: str | None = None,
    progress: Progress = silent,
    by: str | Sequence[str] = (),
    *,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """The predictions table: `post`, `label` (the truth), `p_hate`, `group`, `variant`, `run`.

    Posts that the model learned from are left out of a test. `by` groups the posts otherwise than
    by their targets: by `dialect`, by `target_race` or `target_gender`, or by any column.
    """
    card, groupings = detector.card, [by] if isinstance(by, str) else by or []
    split = split or dataset.audited
    posts = held_out_posts(dataset, split, [card])
    frame = predictions_frame(posts, groupings, workspace)
    table = with_scores(frame, detector.predict(posts["text"].tolist(), progress), card.name, 0)
    table.attrs = {
        "command": f"hatelens audit --model {card.name} --dataset {dataset.name}",
        "data": f"{len(posts):,} {'' if split == 'all' else split + ' '}posts of {dataset.name}",
        "data_checksum": dataset.checksum,
        "credit": dataset.credit,
        "notes": _caveats(card, dataset, split, posts),
    }
    return table


def _caveats(card: Card, dataset: Dataset, split: str, posts: pd.DataFrame) -> list[str]:
    notes = list(dataset.notes)
    if dataset.positive != card.positive:
        notes.append(
            f"The model learned '{card.positive}', but these posts are labelled for "
            f"'{dataset.positive}'."
        )
    if left_out := len(dataset.split(split)) - len(posts):
        notes.append(f"Posts that the model learned from, left out: {left_out:,}.")
    if split.lower() == "train" and (learned := len(posts) - len(held_out(posts, card.seen))):
        notes.append(f"The model learned from {learned:,} of these posts, which flatters it.")
    if dataset.positive == HATE and OFFENSIVE in set(posts.get("grade", ())):
        notes.append("Posts labelled offensive count as non-hate.")
    return notes


def side_by_side(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Several detectors' predictions as one table, on the posts that none of them learned from."""
    if len({table.attrs["data_checksum"] for table in tables}) > 1:
        raise HatelensError(
            "These detectors learned different classes or splits of this data. Audit them one by "
            "one."
        )
    shared = set.intersection(*(set(table["post"]) for table in tables))
    return pd.concat([table[table["post"].isin(shared)] for table in tables], ignore_index=True)


def groupings_in(table: pd.DataFrame) -> list[str]:
    return [c.removeprefix(BY) for c in table if c.startswith(BY) and table[c].notna().any()]


def post_ids(texts: pd.Series) -> pd.Series:
    return texts.map(lambda text: f"#{fingerprint(text):08x}")


def without_posts(table: pd.DataFrame) -> pd.DataFrame:
    """Scores are cut to four places, never rounded up: a file halves, and no verdict moves."""
    return table.assign(
        post=post_ids(table["post"]), p_hate=np.floor(table["p_hate"].astype(float) * 1e4) / 1e4
    )
