import numpy as np
import pandas as pd
import pytest

import core
from benchmarks.effects import contributions, correlations, sampled_values
from core.datasets.contrasts import draw_contrasts
from core.detectors.card import Recipe
from core.detectors.loading import restore
from core.detectors.store import read_model, save_model
from core.training import effects, fitting
from core.training.effects import head_weights, scoring_weights
from core.training.train import fit_model


@pytest.fixture(scope="module")
def agreement(workspace):
    """A head's correlation with the default model's sampled values, on posts new to the head."""
    texts = draw_contrasts(each=1, seed=21).sample(200, random_state=2)["text"]
    texts = texts[texts.str.len().between(25, 70)].head(25).tolist()
    card, weights = read_model("space", workspace)
    reference = sampled_values(restore(card, weights, workspace), texts, pairs=32)

    def measure(weights):
        return correlations(contributions(restore(card, weights, workspace), texts), reference)[0]

    return measure


def test_the_shipped_head_gives_shapley_values(agreement, workspace):
    assert agreement(read_model("space", workspace)[1]) > 0.88


def test_a_head_is_added_to_finished_weights_and_changes_no_score(
    cli, posts_file, workspace, agreement
):
    card, weights = read_model("space", workspace)
    bare = scoring_weights(weights)
    save_model(card.model_copy(update={"name": "bare"}), bare, workspace)
    command = ["models", "effects", "--dataset", posts_file, "--name", "headed"]
    assert "not a fine-tuned" in cli(*command, "gru").err
    assert cli(*command, "bare").status == 0
    taught = read_model("headed", workspace)[1]
    np.testing.assert_equal(scoring_weights(taught), bare)
    assert agreement(taught) > agreement(bare) + 0.05


def test_a_run_stopped_at_its_head_does_not_fine_tune_again_and_keeps_what_its_start_knew(
    posts_file, workspace, agreement, monkeypatch
):
    def stop_at_the_head(stage, *progress, **figures):
        if stage == "Teaching word effects":
            raise KeyboardInterrupt

    posts = pd.read_csv(posts_file)
    dataset = core.load_dataset(posts.assign(text=posts["text"] + " again"))  # new to the model
    recipe = Recipe(kind="space", start="space", epochs=1, pace=0.01)
    with pytest.raises(KeyboardInterrupt):
        fit_model(recipe, dataset, "further", workspace, stop_at_the_head, effects=True)
    monkeypatch.setattr(fitting, "_losses", lambda *given: pytest.fail("it was tuned again"))
    monkeypatch.setattr(effects, "shapley_values", lambda *given: pytest.fail("it sampled again"))
    ours = fit_model(recipe, dataset, "further", workspace, effects=True)[1]
    start = read_model("space", workspace)[1]
    assert agreement(start | head_weights(ours)) > agreement(start) - 0.03
