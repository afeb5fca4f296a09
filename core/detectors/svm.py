"""A linear SVM on TF-IDF of character n-grams. Each lies in one word, so the split is exact."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

from ..progress import Progress, silent
from ..text.words import Words, chunks
from .card import Card, Weights
from .protocol import Detector, Explanation, Scores, pushes

# Hashing leaves no vocabulary to store, so a saved model holds none of its training text.
_NGRAMS = HashingVectorizer(
    analyzer="char_wb", ngram_range=(2, 5), n_features=1 << 18, alternate_sign=False, norm=None
)


def ngram_counts(
    posts: list[Words],
) -> tuple[sparse.csr_matrix, sparse.csr_matrix, np.ndarray, np.ndarray]:
    """N-gram counts by post and by distinct word; each word's row there; and the posts' bounds."""
    rows, forms = pd.factorize(np.array([form for post in posts for form in post.forms], object))
    by_word = _NGRAMS.transform([*forms, ""])
    bounds = np.cumsum([0, *(len(post.forms) for post in posts)])
    uses = sparse.csr_matrix((np.ones(len(rows)), rows, bounds), (len(posts), len(forms) + 1))
    return uses @ by_word, by_word, rows, bounds


class SvmDetector(Detector):
    def __init__(self, card: Card, weights: Weights) -> None:
        self.card, self.constant = card, weights["constant"].item()
        self.idf, self.coefficients = weights["idf"], weights["coefficients"]

    def score(self, texts: Sequence[str], progress: Progress = silent) -> Scores:
        logits = [e.logit for posts in chunks(texts, progress) for e in self._explain(posts)]
        return Scores({"hate": np.array(logits)})

    def explain(self, texts: Sequence[str], progress: Progress = silent) -> list[Explanation]:
        return [e for posts in chunks(texts, progress) for e in self._explain(posts)]

    def _explain(self, posts: list[Words]) -> list[Explanation]:
        by_post, by_word, rows, bounds = ngram_counts(posts)
        lengths = np.sqrt(by_post.power(2) @ self.idf**2).clip(min=1e-9)
        shares = (by_word @ (self.idf * self.coefficients))[rows] / lengths.repeat(np.diff(bounds))
        return [
            Explanation(
                post.text,
                self.constant + part.sum(),
                self.constant,
                post.spans,
                pushes(part),
                threshold=self.card.threshold,
            )
            for post, part in zip(posts, np.split(shares, bounds[1:-1]), strict=True)
        ]
