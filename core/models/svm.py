"""A linear SVM on TF-IDF of character n-grams. Each lies in one word, so the split is exact."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.metrics import roc_auc_score
from sklearn.svm import LinearSVC

from ..progress import Progress, silent
from ..text import Words, chunks, split_words
from .calibration import platt
from .detector import Explanation, pushes
from .recipe import Card, Trained, Weights

COSTS = (0.05, 0.2, 1.0)
# Hashing leaves no vocabulary to store, so a saved model holds none of its training text.
_NGRAMS = HashingVectorizer(
    analyzer="char_wb", ngram_range=(2, 5), n_features=1 << 18, alternate_sign=False, norm=None
)


def _counts(
    posts: list[Words],
) -> tuple[sparse.csr_matrix, sparse.csr_matrix, np.ndarray, np.ndarray]:
    """N-gram counts by post and by distinct word; each word's row there; and the posts' bounds."""
    rows, forms = pd.factorize(np.array([form for post in posts for form in post.forms], object))
    by_word = _NGRAMS.transform([*forms, ""])
    bounds = np.cumsum([0, *(len(post.forms) for post in posts)])
    uses = sparse.csr_matrix((np.ones(len(rows)), rows, bounds), (len(posts), len(forms) + 1))
    return uses @ by_word, by_word, rows, bounds


class SvmDetector:
    def __init__(self, card: Card, weights: Weights) -> None:
        self.card, self.constant = card, weights["constant"].item()
        self.idf, self.coefficients = weights["idf"], weights["coefficients"]

    def predict(self, texts: Sequence[str], progress: Progress = silent) -> np.ndarray:
        return expit([e.logit for posts in chunks(texts, progress) for e in self._explain(posts)])

    def explain(self, texts: Sequence[str], progress: Progress = silent) -> list[Explanation]:
        return [e for posts in chunks(texts, progress) for e in self._explain(posts)]

    def _explain(self, posts: list[Words]) -> list[Explanation]:
        by_post, by_word, rows, bounds = _counts(posts)
        lengths = np.sqrt(by_post.power(2) @ self.idf**2).clip(min=1e-9)
        shares = (by_word @ (self.idf * self.coefficients))[rows] / lengths.repeat(np.diff(bounds))
        return [
            Explanation(
                post.text, self.constant + part.sum(), self.constant, post.spans, pushes(part)
            )
            for post, part in zip(posts, np.split(shares, bounds[1:-1]), strict=True)
        ]


def train(card: Card, train: pd.DataFrame, validation: pd.DataFrame, progress: Progress) -> Trained:
    """The cost C is chosen on validation data."""
    if "trust" in train:
        train = train[train["trust"] > 0]
    counts = [_counts([split_words(text) for text in p["text"]])[0] for p in (train, validation)]
    tfidf = TfidfTransformer().fit(counts[0])
    features, checking = map(tfidf.transform, counts)
    fitted = []
    for number, cost in enumerate(COSTS):
        progress("Training", number, len(COSTS))
        svm = LinearSVC(C=cost, class_weight="balanced", random_state=card.recipe.seed)
        fitted.append(svm.fit(features, train["label"]))
    labels = validation["label"].to_numpy()
    best = max(fitted, key=lambda svm: roc_auc_score(labels, svm.decision_function(checking)))
    a, b = platt(best.decision_function(checking), labels)
    weights = {
        "idf": tfidf.idf_,
        "coefficients": a * best.coef_[0],
        "constant": a * best.intercept_ + b,
    }
    return card, {name: array.astype(np.float32) for name, array in weights.items()}
