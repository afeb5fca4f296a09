"""Word scores over a corpus (after Fahim, section 3.2 and appendix C)."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ..detectors.anchors import Anchors, load_anchors
from ..detectors.protocol import Detector
from ..embeddings import BUILTIN
from ..embeddings.catalogue import load_embedding
from ..embeddings.embedding import Embedding
from ..errors import HatelensError
from ..progress import Progress, silent
from ..tables.reading import texts_of
from ..text.words import split_words
from ..workspace.folders import Workspace
from .leaning import bias_scores, leanings, post_sums
from .mere_mention import NOBODY, group_named, mention_scores
from .topics import group_topic, topics_of

COLUMNS = [
    *("word", "count", "hate", "non_hate", "bias_score", "leans", "anchor", "similarity"),
    *("low", "high", "topic", "mention", "attribution_gap"),
]
NAMING = 0.25  # the share of a word's uses that must name a group: "white" may be a colour
STEP = 512  # posts between two reports of progress


def lexicon(
    detector: Detector,
    texts: Sequence[str] | pd.DataFrame,
    progress: Progress = silent,
    *,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """A row a word, the most hateful first.

    `bias_score` is its mean push toward non-hate, between `low` and `high`. `hate` and `non_hate`
    are its mean attributions, and `attribution_gap` is Fahim's score, the second less the first.
    A group's name has no `anchor`, but a `mention`: the probability of hate when it is only named.

    >>> lexicon(detector, posts)
    """
    if isinstance(texts, pd.DataFrame):
        texts = texts_of(texts)
    sums, means = _totals(detector, texts, progress)
    margin = np.average(means.pop("size"), weights=sums["count"])  # the mean size of a push
    words, embedding = list(sums.index), load_embedding(BUILTIN, workspace=workspace)
    naming = means.index[means.pop("names_group") >= NAMING]
    named = {word: mention for word in naming if (mention := group_named(word))}

    table = bias_scores(sums)
    table["leans"] = leanings(table, margin, [word in named for word in words])
    table["hate"], table["non_hate"] = means.pop(0), means.pop(1)
    table["attribution_gap"] = table["non_hate"] - table["hate"]

    anchors = detector.card.recipe.anchors or load_anchors("hatelens")
    cosines = _static_cosines(words, anchors, embedding) if means.empty else means.to_numpy()
    table = table.join(_nearest_anchors(table, cosines, anchors).drop(index=list(named)))

    leaning = list(table.index[table["leans"].isin(["hate", "non-hate"])])
    topics = dict(zip(leaning, topics_of(leaning, embedding), strict=True))
    topics |= {word: group_topic(mention) for word, mention in named.items()}
    table["topic"] = pd.Series(topics, dtype="str")
    nobody, *mentions = mention_scores(detector, [NOBODY, *named])
    table["mention"] = pd.Series(mentions, list(named), dtype=float)

    table = table.reset_index()[COLUMNS].sort_values(["bias_score", "word"], ignore_index=True)
    table.attrs = {"margin": float(margin), "mention_of_nobody": float(nobody)}
    return table


def word_keys(text: str) -> list[str]:
    """Each word as the lexicon files it; empty for marks and numbers."""
    return [form.lower() if any(map(str.isalpha, form)) else "" for form in split_words(text).forms]


def neighbours(table: pd.DataFrame, each: int = 6, min_count: int = 1) -> pd.DataFrame:
    """For each anchor, the closest of the words that are nearest to it (Fahim's Tables 7 and 8)."""
    common = table[table["leans"].isin(["hate", "non-hate"]) & (table["count"] >= min_count)]
    closest = (
        common.sort_values("similarity", ascending=False).groupby(["leans", "anchor"]).head(each)
    )
    return closest.groupby(["leans", "anchor"])["word"].agg(", ".join).reset_index(name="words")


def _totals(
    detector: Detector, texts: Sequence[str], progress: Progress
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For each word: its `post_sums`, and the means of what else `_uses` gives."""
    pushes, others = [], []
    for uses in _uses(detector, texts, progress):
        pushes.append(post_sums(uses))
        values = uses.drop(columns=["word", "post", "copies", "push"])
        others.append(values.mul(uses["copies"], axis=0).groupby(uses["word"]).sum())
    if not any(map(len, pushes)):
        raise HatelensError("These posts hold no words to score.")
    sums, totals = (pd.concat(parts).groupby("word").sum() for parts in (pushes, others))
    return sums, totals.div(sums["count"], axis=0)


def _uses(detector: Detector, texts: Sequence[str], progress: Progress) -> Iterator[pd.DataFrame]:
    """A row for each use of a word. The numbered columns are hate, non-hate, then any cosines."""
    copies = Counter(texts)
    distinct = list(copies)
    for start in range(0, len(distinct), STEP):
        progress("Scoring words", start, len(distinct))
        explanations = detector.explain(distinct[start : start + STEP])
        scores = np.vstack([e.scores for e in explanations])
        cosines = [e.cosines for e in explanations if e.cosines is not None]
        lengths = [len(e.spans) for e in explanations]
        values = np.hstack([scores[:, :2], np.vstack(cosines)]) if cosines else scores[:, :2]
        uses = pd.DataFrame(values).assign(
            word=pd.Series([word for e in explanations for word in word_keys(e.text)], dtype="str"),
            post=np.repeat(np.arange(len(explanations)), lengths),
            copies=np.repeat([copies[e.text] for e in explanations], lengths),
            push=scores[:, 2],
            size=np.abs(scores[:, 2]),
            names_group=np.array([named for e in explanations for named in e.names_group], float),
        )
        yield uses[uses["word"] != ""]


def _nearest_anchors(table: pd.DataFrame, cosines: np.ndarray, anchors: Anchors) -> pd.DataFrame:
    """Each word's nearest anchor on the side that it pushes toward, and their cosine."""
    is_hate_anchor = np.arange(len(anchors.words)) < len(anchors.hate)
    same_side = is_hate_anchor == (table["bias_score"].to_numpy() < 0)[:, None]
    cosines = np.where(same_side, cosines, -np.inf)
    nearest = {"anchor": np.array(anchors.words)[cosines.argmax(1)], "similarity": cosines.max(1)}
    return pd.DataFrame(nearest, table.index)


def _static_cosines(words: list[str], anchors: Anchors, embedding: Embedding) -> np.ndarray:
    """For a model without anchors of its own."""
    found, rows = embedding.lookup(words)
    cosines = pd.DataFrame(rows @ embedding.lookup(anchors.words)[1].T, found)
    return cosines.reindex(words, fill_value=0).to_numpy()
