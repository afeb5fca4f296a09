"""Training the TF-IDF SVM."""

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import roc_auc_score
from sklearn.svm import LinearSVC

from ..detectors.card import Card, Trained
from ..detectors.svm import ngram_counts
from ..text.words import split_words
from .calibration import platt
from .run import TrainingRun

COSTS = (0.05, 0.2, 1.0)


def train_svm(card: Card, run: TrainingRun) -> Trained:
    """The cost C is chosen on validation data."""
    train, validation = run.train, run.validation
    if "trust" in train:
        train = train[train["trust"] > 0]
    counts = [
        ngram_counts([split_words(text) for text in p["text"]])[0] for p in (train, validation)
    ]
    tfidf = TfidfTransformer().fit(counts[0])
    features, checking = map(tfidf.transform, counts)
    fitted = []
    for number, cost in enumerate(COSTS):
        run.progress("Training", number, len(COSTS))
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
