import numpy as np
import pytest
import torch
from concept_erasure import LeaceEraser
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from wefe.debias.half_sibling_regression import HalfSiblingRegression
from wefe.word_embedding_model import WordEmbeddingModel

import core
from core import debias, load_embedding
from core.bias.costs import costs, similarity
from core.bias.learned import LEANING
from core.bias.methods import METHODS
from core.bias.movement import walk
from core.bias.task import Task
from core.bias.wordlists import load_word_list, save_word_list
from core.detectors.loading import restore
from core.detectors.networks.network import to_inputs
from core.detectors.networks.restoring import restore_network
from core.detectors.store import read_model, save_model
from core.embeddings.store import unit
from core.text.words import split_words
from core.training.recipes import make_recipe
from core.training.train import fit_model
from core.workspace.folders import default_workspace

GENDER = load_word_list("gender")


@pytest.fixture(scope="module")
def news(google_news):
    return load_embedding(google_news)


@pytest.fixture(scope="module")
def keyed(google_news):
    vectors = KeyedVectors.load_word2vec_format(google_news, binary=True)
    vectors.unit_normalize_all()
    return vectors


def test_projection_removes_the_pairs_principal_components(news):
    pairs = [news.lookup(pair, raw=True)[1] for pair in GENDER.defining_sets]
    components = PCA(2).fit(np.vstack([pair - pair.mean(0) for pair in pairs])).components_
    rows = unit(news.matrix())
    for direction in components:
        rows = rows - np.outer(rows @ direction, direction)
    np.testing.assert_allclose(
        debias(news, method="projection", k=2).matrix(), unit(rows), atol=1e-5
    )


@pytest.mark.parametrize("bias", ["gender", "race"])
def test_leace_agrees_with_concept_erasure(news, bias):
    task = Task(news, load_word_list(bias))
    rows, groups = task.most_biased(LEANING)
    vectors = torch.tensor(task.common[1]).double()
    labels = torch.nn.functional.one_hot(torch.tensor(groups)).double()
    eraser = LeaceEraser.fit(
        vectors[rows], labels, shrinkage=False, constrain_cov_trace=False, svd_tol=1e-8
    )
    np.testing.assert_allclose(
        debias(news, bias, "leace").matrix(), unit(eraser(vectors).numpy()), atol=1e-4
    )


def test_half_sibling_agrees_with_wefe(news, keyed):
    model, task = WordEmbeddingModel(keyed), Task(news, GENDER)
    fitted = HalfSiblingRegression().fit(model, task.spellings(task.spared), alpha=1)
    theirs, words = fitted.transform(model, copy=True), ["nurse", "table", "she", "queen"]
    ours = debias(news, method="half-sibling").lookup(words)[1]
    np.testing.assert_allclose(ours, unit(np.array([theirs[word] for word in words])), atol=1e-5)


def test_inlp_is_its_papers_loop(news):
    task = Task(news, GENDER)
    rows, groups = task.most_biased(LEANING)
    rest, removed = task.common[1].astype(float), debias(news, method="inlp").transforms[0].right
    for _ in removed:
        normal = unit(LogisticRegression(max_iter=300).fit(rest[rows], groups).coef_[0])
        rest = rest - np.outer(rest @ normal, normal)
    np.testing.assert_allclose(debias(news, method="inlp").matrix(), unit(rest), atol=2e-3)
    scores = [
        LogisticRegression().fit(v[rows], groups).score(v[rows], groups)
        for v in (task.common[1], rest)
    ]
    assert scores[0] > 0.99 > 0.6 > scores[1]


def test_double_hard_removes_the_component_that_hides_the_groups(make_embedding):
    """Axis 0 is gender, and axis 1 tells the groups apart once gender is gone."""
    random = np.random.default_rng(0)
    side = random.choice([-1, 1], 1000)
    rows = random.normal(0, 0.1, (1000, 12)) + 0.3
    rows[:, 0], rows[:, 1] = 0.05 * side + rows[:, 0] / 10 - 0.03, 0.4 * side
    rows[:, 2] = random.normal(0, 0.25, 1000)
    pair = np.outer([-1, 1], np.eye(12)[0]) + np.eye(12)[5]
    embedding = make_embedding(
        ["he", "she", *(f"w{i}" for i in range(1000))], np.vstack([pair, rows])
    )
    units = unit(embedding.matrix())
    hiding = next(u for u in PCA().fit(units).components_ if abs(u[1]) > 0.9)
    moved = units - units.mean(0) - np.outer(units @ hiding, hiding)
    gender = unit(unit(moved[1]) - unit(moved[0]))
    right = unit(moved - np.outer(moved @ gender, gender))
    np.testing.assert_allclose(
        debias(embedding, method="double-hard").matrix()[2:], right[2:], atol=1e-4
    )


@pytest.mark.parametrize("method", METHODS)
def test_every_method_feeds_a_gru_that_opens_again(method, posts_file, workspace):
    dataset = core.load_dataset(posts_file)
    settings = {"debias": method, "bias": "religion", "frequent": 3000, "units": 4, "epochs": 1}
    save_model(
        *fit_model(make_recipe("gru", **settings), dataset, f"with-{method}", workspace), workspace
    )
    fair = debias(load_embedding("builtin"), "religion", method, frequent=3000)
    again = restore(*read_model(f"with-{method}", workspace), workspace)
    np.testing.assert_allclose(
        again.runtime.reader.embedding.lookup(["violent"])[1],
        fair.lookup(["violent"])[1],
        atol=1e-6,
    )
    assert again.card.recipe.debias == method


def test_a_frozen_space_model_loses_the_direction_and_still_adds_up(posts_file, workspace):
    dataset, texts = core.load_dataset(posts_file), ["she is a nurse", "he is a nurse"]
    core.train(
        "space", dataset, "contextual", frozen=True, debias="projection", frequent=300, epochs=1
    )
    detector = core.load_detector("contextual")
    network = restore_network(*read_model("contextual", workspace), workspace)
    batch = to_inputs(next(network.reader.read(list(map(split_words, texts))).batches(99)), "cpu")
    before, after = (
        network.encoder.vectors(batch, layer=network.recipe.layer),
        network.vectors(batch),
    )
    removed = torch.eye(384) - network.maps[0, :-1]
    assert round(removed.trace().item()) == 3
    assert (after @ removed).abs().max() < 1e-5 < 0.01 < (before @ removed).abs().max()
    assert (after[0, 1] - after[1, 1]).norm() < 0.8 * (before[0, 1] - before[1, 1]).norm()
    explanation = detector.explain(texts)[0]
    assert explanation.words["contribution"].sum() + explanation.constant == pytest.approx(
        explanation.logit, abs=1e-4
    )
    with pytest.raises(core.HatelensError, match="frozen"):
        core.train("space", dataset, "thawed", debias="hard")


def test_similarity_and_neighbours_agree_with_gensim(news, keyed):
    theirs = keyed.evaluate_word_pairs(datapath("simlex999.txt"), case_insensitive=False)[
        1
    ].statistic
    assert similarity(news, "simlex") == pytest.approx(theirs, abs=0.01)
    ours = core.nearest(news, ["king", "woman"], ["man"], 5)
    assert list(ours["word"]) == [
        word for word, _ in keyed.most_similar(["king", "woman"], ["man"], topn=5)
    ]


def test_hard_debiasing_hides_more_than_it_removes(news):
    task = Task(news, GENDER)
    probes = [
        costs(task, debias(news, method=method))["probe"] for method in ("none", "hard", "leace")
    ]
    assert probes[0] > 0.97 > probes[1] > 0.8 > probes[2]


def test_the_walk_ends_with_roles_on_the_line_and_pairs_mirrored():
    steps = walk(load_embedding("builtin"), GENDER).set_index(["step", "word"])["x"]
    assert abs(steps["Subspace", "nurse"]) > 0.05 > 1e-5 > abs(steps["Neutralise", "nurse"])
    assert steps["Neutralise", "she"] == pytest.approx(steps["Subspace", "she"], abs=1e-6)
    assert steps["Equalise", "she"] == pytest.approx(-steps["Equalise", "he"], abs=1e-6)


def test_a_list_in_any_language_is_kept_by_name(make_embedding):
    words = GENDER.model_validate(
        {
            "defining_sets": [["男", "女", "e\u0301l"]],
            "roles": {"男": ["a b"], "女": ["c"], "él": ["d"]},
        }
    )
    assert save_word_list(words, "Tres", default_workspace()) == "tres"
    with pytest.raises(core.HatelensError, match="exists"):
        save_word_list(words, "tres", default_workspace())
    embedding = make_embedding(
        ["男", "女", "él", "a_b", "c", "d"], np.random.default_rng(0).normal(size=(6, 5))
    )
    assert core.measure_bias(debias(embedding, "tres"), "tres").at["rnd", "value"] == pytest.approx(
        0, abs=1e-6
    )
