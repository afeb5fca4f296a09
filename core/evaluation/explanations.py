"""Are explanations plausible to people, and faithful to the model? (DeYoung et al. 2020)"""

import math

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from ..datasets.dataset import Data, as_dataset
from ..detectors.neural import NeuralDetector
from ..detectors.protocol import Detector
from ..progress import Progress, silent
from ..text.words import space_tokens
from .predictions import held_out_posts

SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)  # of a post's words, as in ERASER
GRADIENT_STEPS = 20


def explanation_quality(
    detector: Detector,
    dataset: Data,
    split: str | None = None,
    most: int | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """A row each for the model's own contributions, integrated gradients and random scores.

    It reads the posts that have a rationale or, in a set with none, the positive ones. `auprc` is
    the mean average precision against the tokens that any annotator marked, as HateXplain's
    authors score it. Over the posts that the model flags, `comprehensiveness` is the fall in
    p_hate when the top words are removed (higher is better), and `sufficiency` the fall when only
    they are kept (lower is better).

    >>> explanation_quality(detector, posts, most=5)
    """
    dataset = as_dataset(dataset)
    posts = held_out_posts(dataset, split or dataset.audited, [detector.card])
    marked = "rationale" in posts and posts["rationale"].notna().any()
    posts = posts[posts["rationale"].notna() if marked else posts["label"] == 1]
    posts = posts.sample(min(len(posts), most or len(posts)), random_state=0)
    texts, random = posts["text"].tolist(), np.random.default_rng(0)
    explanations = detector.explain(texts, progress)
    methods = {"model": [e.scores[:, 2] for e in explanations]}
    if isinstance(detector, NeuralDetector):
        progress("Integrating gradients", 0, 1)
        by_gradients = detector.explain(texts, gradient_steps=GRADIENT_STEPS)
        methods["integrated gradients"] = [e.scores[:, 2] for e in by_gradients]
    methods["random"] = [random.random(len(e.spans)) for e in explanations]

    flagged = [i for i, e in enumerate(explanations) if e.is_flagged]
    rows: list[dict[str, object]] = []
    for name, scores in methods.items():
        progress("Removing words", len(rows), len(methods))
        row: dict[str, object] = {
            "method": name,
            "posts": len(explanations),
            "flagged": len(flagged),
        }
        if marked:
            row["auprc"] = np.mean(
                [
                    average_precision_score(
                        marks > 0, np.bincount(space_tokens(e.text, e.spans), s, len(marks))
                    )
                    for e, s, marks in zip(explanations, scores, posts["rationale"], strict=True)
                ]
            )
        for measure, keep in (
            {"comprehensiveness": False, "sufficiency": True}.items() if flagged else ()
        ):
            cut = [
                _cut(texts[i], explanations[i].spans, scores[i], share, keep)
                for i in flagged
                for share in SHARES
            ]
            codes, distinct = pd.factorize(np.array(cut, object))
            after = detector.predict(list(distinct))[codes].mean()
            row[measure] = np.mean([explanations[i].p_hate for i in flagged]) - after
        rows.append(row)
    return pd.DataFrame(rows)


def _cut(
    text: str, spans: list[tuple[int, int]], scores: np.ndarray, share: float, keep: bool
) -> str:
    top = set(np.argsort(-scores, kind="stable")[: math.ceil(share * len(spans))].tolist())
    return " ".join(text[start:end] for i, (start, end) in enumerate(spans) if (i in top) == keep)
