import json

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

import core
from core.download import MINILM
from core.models.calibration import platt
from core.models.encoder import Encoder
from core.models.predictions import scores
from core.models.recipe import Recipe, load_anchors
from core.models.space import SpaceNetwork
from core.models.store import read_model


@pytest.fixture(scope="module")
def dataset(posts_file):
    return core.load_dataset(posts_file)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("gru", {"debias": "soft", "bias": "race", "units": 32}),
        ("semi-ssm", {}),
        ("svm", {}),
        ("transfer", {}),
        ("space", {"frozen": True, "epochs": 20}),
        ("space", {"epochs": 2}),
        ("space", {"epochs": 1, "start": "space"}),
    ],
)
def test_a_model_learns_and_opens_as_it_was_saved(dataset, kind, options):
    trained = core.train(kind, dataset, "Learner", overwrite=True, **options)
    predictions = core.predict(core.load_detector("learner"), dataset, "train")
    assert metrics.roc_auc_score(predictions["label"], predictions["p_hate"]) > 0.75
    np.testing.assert_allclose(
        trained.predict(predictions["post"]), predictions["p_hate"], atol=1e-6
    )
    explanation = trained.explain(["They should all be sent away"])[0]
    assert explanation.words["contribution"].sum() + explanation.constant == pytest.approx(
        explanation.logit, abs=1e-3
    )


def test_an_average_holds_the_mean_of_its_models_weights(cli, dataset, posts_file):
    for seed in (0, 1):
        core.train("space", dataset, f"run-{seed}", epochs=1, seed=seed)
    command = ["models", "average", "--dataset", posts_file, "--name", "mean", "run-0"]
    assert "cannot join" in cli(*command, "ssm").err
    assert cli(*command, "run-1").status == 0
    one, other, mean = (read_model(name)[1]["anchors"] for name in ("run-0", "run-1", "mean"))
    assert np.abs(one - other).max() > 2e-3
    np.testing.assert_allclose(mean, (one + other) / 2, atol=3e-4)


def test_a_stopped_run_resumes_to_the_same_model(dataset):
    def stop_in_second_epoch(stage, done, total, **figures):
        if done > 1.2:
            raise KeyboardInterrupt

    steps, options = [], {"epochs": 3, "units": 8}
    with pytest.raises(KeyboardInterrupt):
        core.train("gru", dataset, "stopped", progress=stop_in_second_epoch, **options)
    assert "stopped" not in [card.name for card in core.list_models()]
    resumed = core.train(
        "gru", dataset, "stopped", progress=lambda _, done, *a, **k: steps.append(done), **options
    )
    assert min(steps) > 1
    assert resumed.predict(["a post"]) == core.train("gru", dataset, "straight", **options).predict(
        ["a post"]
    )


def test_posts_that_a_model_learned_from_are_never_its_test(dataset, posts_file):
    svm = core.train("svm", dataset, "seen")
    result = core.evaluate(svm, core.load_dataset(posts_file, protocol="fahim"))
    assert set(result.predictions["post"]) <= set(dataset.split("test")["text"])
    assert "left out" in result.summary["notes"][0]


def test_the_extra_losses_are_the_papers():
    recipe = Recipe(kind="semi-ssm", anchors=load_anchors("fahim"), inter=0.3, intra=0.7)
    network = SpaceNetwork(Encoder(MINILM), recipe)
    spaces = np.split(network.anchors.detach().numpy(), 2)
    means = [space.mean(0) for space in spaces]
    cosine = means[0] @ means[1] / np.linalg.norm(means[0]) / np.linalg.norm(means[1])
    intra = sum(
        1 / np.mean([np.sum((w - mean) ** 2) for w in space])
        for space, mean in zip(spaces, means, strict=True)
    )
    with torch.no_grad():
        assert network.penalty().item() == pytest.approx(
            0.3 * 2 / (1 - cosine) + 0.7 * intra, rel=1e-4
        )


def test_calibration_agrees_with_logistic_regression():
    random = np.random.default_rng(0)
    raw = random.normal(size=20_000) / 100
    labels = (random.random(len(raw)) < expit(200 * raw - 1)).astype(int)
    theirs = LogisticRegression(C=np.inf, tol=1e-8).fit(100 * raw[:, None], labels)
    assert platt(raw, labels) == pytest.approx(
        (100 * theirs.coef_.item(), theirs.intercept_.item()), rel=0.01
    )


@pytest.mark.filterwarnings("ignore")
@given(st.lists(st.tuples(st.integers(0, 1), st.floats(0, 1)), min_size=1))
def test_scores_agree_with_scikit_learn(rows):
    table = pd.DataFrame(rows, columns=["label", "p_hate"])
    truth, said = table["label"], (table["p_hate"] >= 0.5).astype(int)
    macro = metrics.precision_recall_fscore_support(truth, said, average="macro", zero_division=0)[
        :3
    ]
    assert list(scores(table).values())[:4] == pytest.approx(
        [metrics.accuracy_score(truth, said), *macro]
    )


@pytest.mark.parametrize(
    ("kind", "least"), [("gru --units 64 --epochs 3", 0.88), ("space --frozen", 0.90)]
)
def test_real_posts_are_learned_through_the_command_line(cli, need, kind, least):
    assert (
        cli(
            "train", *kind.split(), "--dataset", need("davidson"), "--name", "real", "--overwrite"
        ).status
        == 0
    )
    result = json.loads(cli("evaluate", "--model", "real", "--dataset", "davidson", "--json").out)
    assert (result["positive"], result["notes"]) == ("offensive", [])
    assert result["macro_f1"] >= least
