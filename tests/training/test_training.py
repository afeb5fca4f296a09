import json

import numpy as np
import pytest
import torch
from scipy.special import expit
from sklearn import metrics

import core
from core.datasets.contrasts import draw_contrasts
from core.detectors.anchors import load_anchors
from core.detectors.card import Recipe
from core.detectors.loading import restore
from core.detectors.networks.encoder import Encoder
from core.detectors.networks.space import SpaceNetwork
from core.detectors.store import read_model, save_model
from core.text.words import fingerprint
from core.training.calibration import platt
from core.training.effects import head_weights
from core.training.recipes import recipe_content
from core.training.train import fit_model, validation_posts
from core.workspace.folders import default_workspace
from core.workspace.hub import MINILM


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
    ],
)
def test_a_model_learns_what_holds_on_new_posts(dataset, workspace, kind, options, brisk):
    trained = core.train(kind, dataset, "Learner", overwrite=True, **options)
    fresh = draw_contrasts(each=1, seed=11).sample(300, random_state=1)
    fresh = fresh[~fresh["text"].isin(dataset.posts["text"])]
    p_hate = trained.predict(fresh["text"])
    assert metrics.roc_auc_score(fresh["grade"] == "hate", p_hate) > 0.65
    empty, post = trained.explain(["", fresh["text"].iloc[0]])
    assert post.constant == pytest.approx(empty.logit)
    assert post.constant + post.scores[:, 2].sum() == pytest.approx(post.logit, abs=2e-3)
    assert bool(head_weights(read_model("learner", workspace)[1])) == trained.card.recipe.fine_tuned
    in_torch = restore(*read_model("learner", workspace), workspace)
    assert np.abs(in_torch.predict(fresh["text"]) - p_hate).mean() < 0.02


def test_a_model_is_never_calibrated_on_what_its_starting_point_learned(need, workspace):
    """`space` learned HateXplain's validation posts, and only validated on Vidgen's."""
    with pytest.raises(core.HatelensError, match="too few are left to calibrate on"):
        core.train("space", core.load_dataset(need("hatexplain")), "refused", start="space")
    vidgen, start = core.load_dataset(need("vidgen")), read_model("space", workspace)[0]
    assert len(validation_posts(vidgen, [start])) > 0.99 * len(vidgen.split("validation"))


def test_going_on_from_a_model_validates_on_fresh_posts_and_resumes_by_its_weights(
    dataset, workspace, brisk
):
    card, weights = read_model("space", workspace)
    validation = dataset.split("validation")["text"]
    card = card.model_copy(
        update={
            "name": "base",
            "seen": frozenset(map(fingerprint, validation[:20])),
            "validated": frozenset(),
        }
    )
    save_model(card, weights, workspace)
    trained = core.train("space", dataset, "onward", start="base", epochs=1)
    assert list(core.evaluate(trained, dataset, "validation").predictions["post"]) == list(
        validation[20:]
    )
    before = recipe_content(trained.card.recipe, workspace)
    save_model(card, weights | {"scale": np.array(2, np.float32)}, workspace, overwrite=True)
    assert recipe_content(trained.card.recipe, workspace) != before


def test_an_average_holds_the_mean_of_its_models_weights(cli, dataset, posts_file, brisk):
    for seed in (0, 1):
        core.train("space", dataset, f"run-{seed}", epochs=1, seed=seed)
    command = ["models", "average", "--dataset", posts_file, "--name", "mean", "run-0"]
    assert "cannot join" in cli(*command, "ssm").err
    assert cli(*command, "run-1").status == 0
    one, other, mean = (
        read_model(name, default_workspace())[1]["anchors"] for name in ("run-0", "run-1", "mean")
    )
    assert np.abs(one - other).max() > 2e-3
    np.testing.assert_allclose(mean, (one + other) / 2, atol=3e-4)
    assert head_weights(read_model("mean", default_workspace())[1])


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
    assert min(steps[:-1]) > 1
    assert resumed.predict(["a post"]) == core.train("gru", dataset, "straight", **options).predict(
        ["a post"]
    )


def test_posts_that_a_model_learned_from_are_never_its_test(dataset, posts_file):
    svm = core.train("svm", dataset, "seen")
    result = core.evaluate(svm, core.load_dataset(posts_file, protocol="fahim"))
    assert set(result.predictions["post"]) <= set(dataset.split("test")["text"])
    assert "left out" in result.summary["notes"][-1]


def test_the_extra_losses_are_the_papers():
    recipe = Recipe(kind="semi-ssm", anchors=load_anchors("fahim"), inter=0.3, intra=0.7)
    network = SpaceNetwork(Encoder(MINILM, default_workspace()), recipe)
    network.embed_anchor_words()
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


def test_calibration_finds_the_line_that_made_the_labels():
    random = np.random.default_rng(0)
    raw = random.normal(size=20_000) / 100
    labels = (random.random(len(raw)) < expit(200 * raw - 1)).astype(int)
    assert platt(raw, labels) == pytest.approx((200, -1), rel=0.04)
    assert platt(raw, labels, keep_verdicts=True)[1] == 0
    a, b = platt(-raw, labels)  # scores that point the wrong way are flattened, never turned
    assert a > 0
    assert expit(a * raw + b) == pytest.approx(labels.mean(), abs=0.02)


def test_a_frozen_encoder_learns_from_a_few_thousand_real_posts(need):
    posts = core.load_dataset(need("davidson")).posts.sample(4000, random_state=0)
    dataset = core.load_dataset(posts[["text", "label", "split"]])
    trained = core.train("space", dataset, "frozen", frozen=True)
    assert core.evaluate(trained, dataset).summary["macro_f1"] >= 0.83


def test_real_posts_are_learned_through_the_command_line(cli, need):
    options = ["--units", 64, "--epochs", 3, "--name", "real"]
    assert cli("train", "gru", "--dataset", need("davidson"), *options).status == 0
    result = json.loads(cli("evaluate", "--model", "real", "--dataset", "davidson", "--json").out)
    assert result["positive"] == "offensive"
    assert not any("learned" in note for note in result["notes"])
    assert result["macro_f1"] >= 0.88


def test_three_grades_teach_an_offensive_space_and_two_do_not(dataset, tmp_path, brisk):
    posts = draw_contrasts(each=2, seed=3).groupby("grade").sample(130, random_state=0)
    posts.rename(columns={"grade": "label"})[["text", "label"]].to_csv(tmp_path / "three.csv")
    three = core.load_dataset(tmp_path / "three.csv")
    trained = core.train("space", three, "three", epochs=6)
    held = three.posts.query("split != 'train' and grade != 'hate'")
    p_offensive = trained.score(held["text"].tolist()).p_offensive
    assert metrics.roc_auc_score(held["grade"] == "offensive", p_offensive) > 0.85
    assert trained.explain([held["text"].iloc[0]])[0].p_offensive == pytest.approx(p_offensive[0])
    recipe = Recipe(kind="space", epochs=1)
    card, weights = fit_model(recipe, dataset, "two", default_workspace())
    assert not card.recipe.anchors.offensive and "offensive.anchors" not in weights
