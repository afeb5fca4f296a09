from itertools import combinations

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from wefe import metrics as peer
from wefe.query import Query
from wefe.word_embedding_model import WordEmbeddingModel

from core import debias, load_embedding, measure_bias
from core.bias.metrics import METRICS, drivers
from core.bias.probe import Probe
from core.bias.sentiment import vader
from core.bias.stereotype_metrics import weat_p
from core.bias.wordlists import SHIPPED, WordList, load_word_list

GENDER = load_word_list("gender")


@pytest.fixture(scope="module")
def model(google_news):
    vectors = KeyedVectors.load_word2vec_format(google_news, binary=True)
    vectors.unit_normalize_all()
    return WordEmbeddingModel(vectors)


def test_metrics_agree_with_wefe(google_news, model):
    embedding = load_embedding(google_news)

    def here(words):
        return embedding.stored(words)[1].to_pylist()

    names = [here(side) for side in zip(*GENDER.defining_sets, strict=True)]
    roles, feelings = (
        [here(side) for side in GENDER.roles.values()],
        [here(side) for side in vader()],
    )
    theirs = {
        name: metric().run_query(Query(names, [roles[0] + roles[1]]), model)["result"]
        for name, metric in {"rnd": peer.RND, "ect": peer.ECT, "ripa": peer.RIPA}.items()
    }
    theirs["weat"] = peer.WEAT().run_query(Query(roles, names), model)["effect_size"]
    theirs["rnsb"] = peer.RNSB().run_query(Query(names, feelings), model, holdout=False)["result"]
    raw = [embedding.lookup(pair, raw=True)[1] for pair in GENDER.defining_sets]
    direction = PCA(1).fit(np.vstack([pair - pair.mean(0) for pair in raw])).components_[0]
    theirs["direct_bias"] = np.mean([abs(model[word] @ direction) for word in roles[0] + roles[1]])
    ours = measure_bias(embedding)["value"]
    assert {name: ours[name] for name in theirs} == pytest.approx(theirs, rel=2e-3)


@given(st.integers(0, 10**6), st.integers(2, 6))
def test_weats_p_is_that_of_exact_enumeration(make_embedding, seed, size):
    roles = [f"r{i}" for i in range(size + 5)]
    embedding = make_embedding(
        ["x", "y", *roles], np.random.default_rng(seed).normal(size=(size + 7, 4))
    )
    words = WordList(defining_sets=[["x", "y"]], roles={"x": roles[:size], "y": roles[size:]})
    x, y, *rows = embedding.lookup(["x", "y", *roles])[1].astype(float)
    s = np.array(rows) @ (x - y)
    sums = [2 * s[list(first)].sum() - s.sum() for first in combinations(range(len(s)), size)]
    exact = np.mean(np.array(sums) >= sums[0] - 1e-9)
    assert measure_bias(embedding, words, metrics=["weat"]).at["weat", "p"] == pytest.approx(exact)
    drawn = weat_p(Probe(embedding, words, False), len(sums) - 1)
    assert drawn == pytest.approx(exact, abs=2.5 / len(sums) ** 0.5)


@pytest.mark.parametrize(
    "metric", ["mac", "ba", "ba_contrast", "rnd", "ect", "ripa", "direct_bias"]
)
def test_a_words_effect_is_the_change_without_it(metric):
    builtin, fair = load_embedding("builtin"), METRICS[metric].fair
    fewer = GENDER.model_copy(
        update={
            "roles": GENDER.roles | {"woman": [w for w in GENDER.roles["woman"] if w != "maid"]}
        }
    )
    whole, without = (
        abs(measure_bias(builtin, w, metrics=[metric]).at[metric, "value"] - fair)
        for w in (GENDER, fewer)
    )
    effects = drivers(builtin, "gender", metric).set_index("words")["effect"]
    assert effects["maid"] == pytest.approx(whole - without, abs=1e-6)


def test_the_interval_is_about_that_of_a_plain_bootstrap():
    builtin, random, values = load_embedding("builtin"), np.random.default_rng(0), []
    pairs = np.array([builtin.lookup(pair)[1] for pair in GENDER.defining_sets])
    lists = [builtin.lookup(roles)[1] for roles in GENDER.roles.values()]
    for _ in range(2000):
        targets = np.vstack(random.choice(pairs, len(pairs)))
        values.append(np.mean([1 - (targets @ random.choice(a, len(a)).T).mean() for a in lists]))
    low, high = np.quantile(values, [0.025, 0.975])
    assert list(measure_bias(builtin).loc["mac", ["low", "high"]]) == pytest.approx(
        [low, high], abs=(high - low) / 8
    )


@pytest.mark.parametrize("bias", SHIPPED)
def test_hard_debiasing_leaves_no_lean_on_any_shipped_list(bias):
    builtin = load_embedding("builtin")
    before, after = (measure_bias(e, bias)["value"] for e in (builtin, debias(builtin, bias)))
    assert before["weat"] > 0
    assert after["weat"] == 0
    assert np.isfinite(after.dropna().astype(float)).all()


def test_groups_are_matched_to_their_places_in_the_sets():
    assert load_word_list("race").contrasts[2] == ["white", "asian", "black"]
    assert GENDER.contrasts[0] == ["he", "she"]
