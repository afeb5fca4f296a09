from functools import partial
from itertools import combinations, permutations
from math import comb

import numpy as np
import pytest

from core.detectors import shapley
from core.detectors.neural import hate_logits
from core.detectors.shapley import fixed_orders, shapley_values
from core.text.words import split_words

POSTS = ["Muslims are not verminous", "", "immigrants", "send those hairdressers back home"]


def by_definition(detector, text):
    """Shapley's formula, over every subset of the words as a text of its own."""
    words = text.split()
    count = len(words)
    subsets = [kept for size in range(count + 1) for kept in combinations(range(count), size)]
    texts = [" ".join(words[i] for i in kept) for kept in subsets]
    logit = dict(zip(subsets, detector.score(texts).logits["hate"], strict=True))
    return [
        sum(
            (logit[tuple(sorted([*kept, word]))] - logit[kept]) / count / comb(count - 1, len(kept))
            for kept in subsets
            if word not in kept
        )
        for word in range(count)
    ]


@pytest.mark.parametrize("name", ["gru", "semi-ssm"])
@pytest.mark.parametrize("at_once", [1, 100_000])
def test_all_orders_give_shapleys_formula(shipped, name, at_once, monkeypatch):
    monkeypatch.setattr(shapley, "TOKENS_AT_ONCE", at_once)
    detector = shipped(name)
    windows = detector.runtime.reader.read([split_words(post) for post in POSTS])
    score, empty = partial(hate_logits, detector.runtime), detector.score([""]).logits["hate"][0]
    values = shapley_values(
        score, windows, score(windows), empty, lambda n: np.array([*permutations(range(n))])
    )
    real = windows.word >= 0
    expected = [value for post in POSTS for value in by_definition(detector, post)]
    np.testing.assert_allclose(np.bincount(windows.word[real], values[real]), expected, atol=1e-3)


def test_a_grus_contributions_are_close_to_shapleys_and_the_same_in_any_company(shipped):
    gru = shipped("gru")
    together = np.concatenate([e.scores[:, 2] for e in gru.explain(POSTS)])
    alone = np.concatenate([gru.explain([post])[0].scores[:, 2] for post in POSTS])
    np.testing.assert_allclose(together, alone, atol=1e-4)
    expected = [value for post in POSTS for value in by_definition(gru, post)]
    assert np.corrcoef(together, expected)[0, 1] > 0.98


def test_a_gru_is_explained_without_torch(shipped, monkeypatch):
    monkeypatch.setattr(shipped("gru").runtime, "in_torch", lambda: pytest.fail("torch was used"))
    assert len(shipped("gru").explain([POSTS[0]])[0].scores) == 4


def test_longer_windows_get_fewer_orders_and_never_none():
    assert [len(fixed_orders(words, 4096)) for words in (3, 32, 94)] == [32, 8, 2]


@pytest.mark.parametrize(
    ("post", "saving"),
    [("Trans women are not predators.", "not"), ("Women aren't liars.", "aren't")],
)
def test_the_default_model_shows_a_negation_pushing_toward_non_hate(shipped, post, saving):
    pushes = shipped("space").explain([post])[0].words.set_index("word")["contribution"]
    assert pushes.idxmin() == saving
    assert pushes[saving] < -0.5
