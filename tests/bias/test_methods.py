import json

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

from core import HatelensError, debias, load_embedding, measure_bias
from core.bias.geometric import soft_map
from core.bias.movement import word_movement
from core.bias.wordlists import load_word_list

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize(("bias", "method", "right"), [
    ("gender", "none", [0.8128, 0.3854, 0.1400, -0.0168]),
    ("gender", "hard", [0.8230, 0.3431, -0.0005, -0.0150]),
    ("gender", "soft", [0.8039, 0.4168, 0.0253, -0.0184]),
    ("race", "none", [0.9463, 0.2109, 0.0182, None]),
    ("race", "hard", [0.9449, 0.1834, -0.0101, None]),
    ("race", "soft", [0.9280, 0.3654, -0.0147, None]),
])  # fmt: skip
def test_known_values_on_google_news(cli, need, google_news, bias, method, right):
    need("opinion-lexicon")
    result = json.loads(
        cli(
            "bias", google_news, "--bias", bias, "--debias", method, "--protocol", "paper", "--json"
        ).out
    )
    assert [result[name] for name in ("mac", "ba", "ba_contrast", "rnsa")] == pytest.approx(
        right, abs=5e-4
    )


@given(
    seeds,
    st.sampled_from(["gender", "race"]),
    st.integers(1, 9),
    st.sampled_from([str.lower, str.title]),
)
def test_hard_debiasing_puts_neutral_words_equally_far_from_a_sets_members(
    make_embedding, seed, bias, k, case
):
    words = load_word_list(bias)
    neutral = [*words.role_words, "table", "Paris"]
    vocabulary = [*map(case, words.identity_words), *neutral]
    random = np.random.default_rng(seed)
    matrix = random.normal(size=(len(vocabulary), 20)) * random.uniform(
        0.2, 5, (len(vocabulary), 1)
    )
    fair = debias(make_embedding(vocabulary, matrix), bias, "hard", k)
    for members in words.defining_sets:
        cosines = fair.lookup(neutral)[1] @ fair.lookup(members)[1].T
        assert np.ptp(cosines, axis=1).max() < 1e-5
        # Members still differ, given room: one direction has only two ends for three groups.
        assert k == 1 or np.ptp(fair.lookup(members)[1], axis=0).max() > 1e-3


def test_hard_debiasing_spares_words_gendered_by_definition():
    builtin = load_embedding("builtin")
    before, after = (e.lookup(["Queen", "woman", "nurse"])[1] for e in (builtin, debias(builtin)))
    assert list(np.isclose(before, after, atol=1e-6).all(axis=1)) == [True, True, False]


def small_problem(seed, words=30, d=4, k=2):
    random = np.random.default_rng(seed)
    w = random.normal(size=(words, d))
    w /= np.linalg.norm(w, axis=1, keepdims=True)
    return w, np.linalg.qr(random.normal(size=(d, k)))[0].T


@given(seeds, st.floats(0.01, 0.5))
def test_the_soft_map_is_what_an_optimiser_finds(seed, strength):
    w, basis = small_problem(seed)

    def loss(flat):  # Bolukbasi's statement, over word pairs, with none of our algebra
        t = flat.reshape(4, 4)
        moved = w @ t.T
        return np.mean((moved @ moved.T - w @ w.T) ** 2) + strength * np.mean(
            (moved @ (basis @ t.T).T) ** 2
        )

    found = minimize(loss, np.eye(4).ravel(), method="BFGS", options={"gtol": 1e-9}).x.reshape(4, 4)
    ours = soft_map(np.linalg.eigh(w.T @ w / len(w)), basis, strength)
    np.testing.assert_allclose(ours.T @ ours, found.T @ found, atol=1e-4)


@given(seeds, st.sampled_from([2, 3, 30]))
def test_the_soft_map_is_the_identity_at_zero_even_when_words_are_few(seed, words):
    w, basis = small_problem(seed, words)
    np.testing.assert_allclose(
        soft_map(np.linalg.eigh(w.T @ w / words), basis, 0), np.eye(4), atol=1e-6
    )


def test_the_picture_shows_roles_moving_to_zero():
    builtin = load_embedding("builtin")
    places = word_movement(builtin, debias(builtin, k=7), load_word_list("gender")).set_index(
        "word"
    )
    assert places.at["she", "before"] > 0 > places.at["he", "before"]
    assert places.at["nurse", "before"] > 0.05
    assert places.query("role_of != ''")["after"].abs().max() < 1e-5
    soft = word_movement(
        builtin, debias(builtin, method="soft", strength=5), load_word_list("gender")
    )
    assert soft["after"].abs().max() < 0.2 * soft["before"].abs().max()


def test_an_exported_embedding_measures_as_the_view_does(cli, google_news, tmp_path):
    assert (
        cli(
            "debias",
            google_news,
            "--bias",
            "race",
            "--debias",
            "soft",
            "--out",
            tmp_path / "fair.bin",
        ).status
        == 0
    )
    assert len(KeyedVectors.load_word2vec_format(tmp_path / "fair.bin", binary=True)) == 13013
    view = measure_bias(debias(load_embedding(google_news), "race", "soft"), "race")["value"]
    assert list(
        measure_bias(load_embedding(tmp_path / "fair.bin"), "race")["value"]
    ) == pytest.approx(list(view), abs=1e-5)


def test_metrics_by_hand_on_a_users_own_list(make_embedding, tmp_path):
    (tmp_path / "own.toml").write_text(
        'defining_sets = [["x", "y"]]\n[roles]\nx = ["p", "gone"]\ny = ["q"]\n'
    )
    embedding = make_embedding(
        ["x", "y", "p", "q", "good", "bad"], [[1, 0], [0, 1], [3, 4], [-1, 0], [0, 2], [1, 0]]
    )
    values = measure_bias(embedding, tmp_path / "own.toml")["value"]
    assert list(values[:4]) == pytest.approx(
        [(0.3 + 1.5) / 2, -0.4 / 1.6**0.5, 0.8 / 6.4**0.5, 1], abs=1e-6
    )


@pytest.mark.parametrize("method", ["none", "hard", "soft"])
def test_a_list_that_the_embedding_lacks_is_an_error(make_embedding, method):
    with pytest.raises(HatelensError, match=r"lacks: .*he, she"):
        measure_bias(debias(make_embedding(["chat", "chien"], np.eye(2)), "gender", method))
