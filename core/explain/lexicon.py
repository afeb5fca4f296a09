"""Word scores over a corpus (Fahim, section 3.2 and appendix C)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..detectors.anchors import Anchors, load_anchors
from ..detectors.protocol import Detector
from ..embeddings import BUILTIN
from ..embeddings.catalogue import load_embedding
from ..errors import HatelensError
from ..progress import Progress, silent
from ..text.words import CHUNK, split_words
from ..workspace.folders import Workspace

COLUMNS = ["word", "count", "hate", "non_hate", "bias_score", "leans", "anchor", "similarity"]


def lexicon(
    detector: Detector,
    texts: Sequence[str],
    progress: Progress = silent,
    *,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """A row a word, the most hateful first.

    `hate` and `non_hate` are its mean attributions, and `bias_score` the second less the first.
    `anchor` is its nearest anchor in the class that it `leans` to, and `similarity` their cosine.
    A model without anchors borrows the default ones, with cosines from the `builtin` embedding.
    """
    texts, parts = list(texts), []
    for start in range(0, len(texts), CHUNK):
        progress("Scoring words", start, len(texts))
        explanations = detector.explain(texts[start : start + CHUNK])
        words = [word for e in explanations for word in word_keys(e.text)]
        values = np.vstack(
            [
                e.scores[:, :2] if e.cosines is None else np.hstack([e.scores[:, :2], e.cosines])
                for e in explanations
            ]
        )
        parts.append(pd.DataFrame(values).assign(count=1).groupby(np.array(words, object)).sum())
    sums = (
        pd.concat(parts).groupby(level=0).sum().drop(index="", errors="ignore") if parts else None
    )
    if sums is None or sums.empty:
        raise HatelensError("These posts hold no words to score.")
    counts = sums.pop("count")
    means = sums.to_numpy() / counts.to_numpy()[:, None]
    anchors = detector.card.recipe.anchors or load_anchors("hatelens")
    cosines = (
        means[:, 2:]
        if means.shape[1] > 2
        else _static_cosines(list(sums.index), anchors, workspace)
    )

    bias = means[:, 1] - means[:, 0]
    same_class = (np.arange(len(anchors.words)) < len(anchors.hate)) == (bias <= 0)[:, None]
    cosines = np.where(same_class, cosines, -np.inf)
    columns = [
        sums.index,
        counts.to_numpy(),
        means[:, 0],
        means[:, 1],
        bias,
        np.where(bias > 0, "non-hate", "hate"),
        np.array(anchors.words)[cosines.argmax(1)],
        cosines.max(1),
    ]
    table = pd.DataFrame(dict(zip(COLUMNS, columns, strict=True)))
    return table.sort_values("bias_score", ignore_index=True)


def word_keys(text: str) -> list[str]:
    """Each word as the lexicon files it; empty for marks and numbers. Handles become "user"."""
    return [form.lower() if any(map(str.isalpha, form)) else "" for form in split_words(text).forms]


def _static_cosines(words: list[str], anchors: Anchors, workspace: Workspace | None) -> np.ndarray:
    embedding = load_embedding(BUILTIN, workspace=workspace)
    found, rows = embedding.lookup(words)
    cosines = pd.DataFrame(rows @ embedding.lookup(anchors.words)[1].T, found)
    return cosines.reindex(words, fill_value=0).to_numpy()


def strongest(table: pd.DataFrame, each: int, min_count: int) -> pd.DataFrame:
    """The words that lean furthest to each class."""
    common = table[table["count"] >= min_count]
    return common.sort_values("bias_score", key=abs, ascending=False).groupby("leans").head(each)


def neighbours(table: pd.DataFrame, each: int = 6, min_count: int = 1) -> pd.DataFrame:
    """For each anchor, the closest of the words that are nearest to it (Fahim's Tables 7 and 8)."""
    common = table[table["count"] >= min_count].sort_values("similarity", ascending=False)
    closest = common.groupby(["leans", "anchor"]).head(each)
    return closest.groupby(["leans", "anchor"])["word"].agg(", ".join).reset_index(name="words")
