"""Learning from another detector's scores (Hinton et al. 2015).

A teacher can score what nobody has labelled, so the posts come with variations that may change
their labels. Those show the student which words a verdict turns on.
"""

from contextlib import suppress
from itertools import compress
from random import Random

import numpy as np
import pandas as pd

from ..datasets.dataset import Dataset
from ..datasets.mix import CONTRASTS, is_freshly_worded
from ..detectors.card import THRESHOLD
from ..detectors.loading import load_detector, model_checksum
from ..detectors.protocol import Scores
from ..progress import Progress
from ..tables.labels import HATE, NEITHER, OFFENSIVE
from ..text.words import CHUNK, fingerprint, is_blank
from ..workspace.folders import Workspace
from .variations import variation

VARIATIONS = 1.5  # for each post of an epoch


def taught(
    posts: pd.DataFrame, dataset: Dataset, teacher: str, workspace: Workspace, progress: Progress
) -> pd.DataFrame:
    """An epoch's worth of posts, and their variations, with the scores to learn for each.

    Those are `soft_label` and `soft_offensive`. For a post, each is the mean of its label and the
    teacher's score, by the label's trust. No variation is a post of the data set, or has a test
    suite's wording. The result is the same for every seed, so that runs share the teacher's work.
    """
    if "share" not in posts:
        posts = posts.assign(share=1.0, source="")
    chance = np.random.default_rng(0).random((2, len(posts)))
    sure = posts["source"] == CONTRASTS
    read = posts[~sure & (chance[0] < posts["share"])]
    counts = (VARIATIONS * posts["share"].clip(upper=1) + chance[1]).astype(int)
    random, known = Random(0), set(map(fingerprint, dataset.posts["text"]))
    varied = dict.fromkeys(variation(text, random) for text in posts["text"].repeat(counts))
    texts = [text for text in varied if not is_blank(text) and fingerprint(text) not in known]
    texts = list(compress(texts, is_freshly_worded(texts, dataset.reserved)))

    scores = _scores([*read["text"], *texts], teacher, workspace, progress)
    parts = [
        _mixed(read, scores.iloc[: len(read)].set_axis(read.index)),
        scored_posts(texts, scores.iloc[len(read) :]).assign(share=1.0),
        posts[sure],
    ]
    return pd.concat([part for part in parts if len(part)], ignore_index=True)


def score_table(scores: Scores) -> pd.DataFrame:
    return pd.DataFrame({"p_hate": scores.p_hate, "p_offensive": scores.p_offensive}, dtype=float)


def scored_posts(texts: list[str], scores: pd.DataFrame) -> pd.DataFrame:
    """Training posts whose only labels are a model's scores."""
    hate, offensive = (scores[name].to_numpy() for name in ("p_hate", "p_offensive"))
    return pd.DataFrame(
        {
            "text": texts,
            "label": (hate >= THRESHOLD).astype(int),
            "grade": np.select(
                [hate >= THRESHOLD, offensive >= THRESHOLD], [HATE, OFFENSIVE], NEITHER
            ),
            "soft_label": hate,
            "soft_offensive": offensive,
            "trust": 1.0,
            "offensive_trust": np.where(np.isnan(offensive), 0.0, 1.0),
            "guess": True,
        }
    )


def _mixed(posts: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    trust = posts.get("trust", 1.0)
    offensive_trust = posts.get("offensive_trust", trust)
    abusive = posts["grade"] != NEITHER
    soft_label = (trust * posts["label"] + scores["p_hate"]) / (trust + 1)
    return posts.assign(
        label=(soft_label >= THRESHOLD).astype(int),
        soft_label=soft_label,
        soft_offensive=(offensive_trust * abusive + scores["p_offensive"]) / (offensive_trust + 1),
        share=posts["share"].clip(lower=1),
        trust=1.0,
        offensive_trust=np.where(scores["p_offensive"].isna(), offensive_trust, 1.0),
        guess=posts.get("guess", True),
    )


def _scores(
    texts: list[str], teacher: str, workspace: Workspace, progress: Progress
) -> pd.DataFrame:
    """Cached in pieces, since a large teacher takes long."""
    detector = load_detector(teacher, workspace=workspace)
    checksum, pieces = model_checksum(teacher, workspace), []

    def piece(some: list[str]) -> pd.DataFrame:
        entry = workspace.cache.entry("teacher", checksum, some)
        with suppress(OSError, ValueError):
            return pd.read_parquet(entry.use())
        table = score_table(detector.score(some))
        with entry.writing() as scratch:
            table.to_parquet(scratch)
        return table

    for start in range(0, len(texts), CHUNK):
        progress("Asking the teacher", start, len(texts))
        pieces.append(piece(texts[start : start + CHUNK]))
    return pd.concat(pieces, ignore_index=True)
