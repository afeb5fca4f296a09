"""A detector's predictions on a data set, with every grouping. Those kept on disk hold no posts."""

import numpy as np
import pandas as pd

from ..datasets.dataset import Dataset
from ..datasets.groups import DIALECT, grouped, groupings
from ..datasets.labels import HATE, OFFENSIVE
from ..errors import HatelensError
from ..models.detector import Detector
from ..models.predictions import caveats, unseen
from ..progress import Progress, silent
from ..text import fingerprint

BY = "by "  # a column `by target` holds that grouping


def scored(
    detector: Detector,
    dataset: Dataset,
    ways: list[str],
    split: str | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """A predictions table grouped in the first of the `ways`, with its provenance in `attrs`."""
    split = split or dataset.audited
    posts = unseen(detector, dataset, split)
    table = frame(posts, ways)
    table["p_hate"] = detector.predict(posts["text"].tolist(), progress)
    notes = caveats(detector.card, dataset, len(dataset.split(split)) - len(posts))
    if dataset.positive == HATE and OFFENSIVE in set(posts["grade"]):
        notes.append("Posts labelled offensive count as non-hate.")
    table.attrs = {
        "command": f"hatelens audit --model {detector.card.name} --dataset {dataset.name}",
        "data": f"{len(posts):,} {'' if split == 'all' else split + ' '}posts of {dataset.name}",
        "data_checksum": dataset.checksum,
        "credit": dataset.credit,
        "notes": notes,
    }
    return table.assign(variant=detector.card.name)


def side_by_side(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Several detectors' predictions as one table, on the posts that none of them learned from."""
    if len({table.attrs["data_checksum"] for table in tables}) > 1:
        raise HatelensError(
            "These detectors learned different classes or splits of this data. Audit them one by "
            "one."
        )
    shared = set.intersection(*(set(table["post"]) for table in tables))
    return pd.concat([table[table["post"].isin(shared)] for table in tables], ignore_index=True)


def frame(posts: pd.DataFrame, ways: list[str]) -> pd.DataFrame:
    groups = {BY + way: grouped(posts, way) for way in ways}
    first = {"group": groups[BY + ways[0]]} if ways else {}
    return pd.DataFrame({"post": posts["text"], "label": posts["label"], **first, **groups})


def usual_ways(dataset: Dataset) -> list[str]:
    """All of a set's own groupings. Dialect stands in where it has none."""
    return [way for way in groupings(dataset.posts) if way != DIALECT] or [DIALECT]


def ways_in(table: pd.DataFrame) -> list[str]:
    return [c.removeprefix(BY) for c in table if c.startswith(BY) and table[c].notna().any()]


def post_ids(texts: pd.Series) -> pd.Series:
    return texts.map(lambda text: f"#{fingerprint(text):08x}")


def without_posts(table: pd.DataFrame) -> pd.DataFrame:
    """Scores are cut to four places, never rounded up: a file halves, and no verdict moves."""
    return table.assign(
        post=post_ids(table["post"]), p_hate=np.floor(table["p_hate"].astype(float) * 1e4) / 1e4
    )
