"""The compiled graph, against the torch network that it was made from."""

import numpy as np
import pandas as pd
import pytest
import torch

import core
from core.datasets.mix import DEV_SUITE
from core.detectors import compiler
from core.detectors.loading import shared_detector
from core.detectors.networks.encoder import Encoder
from core.detectors.networks.restoring import restore_network
from core.detectors.networks.runtime import TorchRuntime
from core.detectors.neural import NeuralDetector
from core.detectors.store import read_model, save_model
from core.workspace.folders import Workspace


@pytest.fixture(scope="module")
def suite():
    return pd.read_csv(DEV_SUITE).sample(400, random_state=0)["text"].tolist()


def in_float32(name, workspace):
    card, weights = read_model(name, workspace)
    network = restore_network(card, weights, workspace).eval()
    assert {parameter.dtype for parameter in network.parameters()} == {torch.float32}
    return NeuralDetector(card, TorchRuntime(network))


@pytest.mark.parametrize("name", ["gru", "ssm", "semi-ssm"])
def test_a_float_graph_gives_the_networks_scores(shipped, workspace, suite, name):
    assert not shipped(name).runtime.quantised
    expected = in_float32(name, workspace).predict(suite)
    np.testing.assert_allclose(shipped(name).predict(suite), expected, atol=1e-4)


def test_the_int8_graph_keeps_the_networks_verdicts_and_attributions(shipped, workspace, suite):
    assert shipped("space").runtime.quantised
    ours, exact = (d.explain(suite) for d in (shipped("space"), in_float32("space", workspace)))
    errors = [abs(one.p_hate - other.p_hate) for one, other in zip(ours, exact, strict=True)]
    assert 0 < np.mean(errors) < 0.01
    assert np.quantile(errors, 0.95) < 0.05
    words = [np.vstack([e.scores for e in side])[:, 2] for side in (ours, exact)]
    assert np.corrcoef(words)[0, 1] > 0.99


def test_a_saved_space_model_is_restored_without_running_its_encoder(workspace, monkeypatch):
    monkeypatch.setattr(Encoder, "forward", lambda *a, **k: pytest.fail("the encoder ran"))
    card, weights = read_model("semi-ssm", workspace)
    anchors = restore_network(card, weights, workspace).anchors.detach()
    np.testing.assert_array_equal(anchors, weights["anchors"])


def test_a_graph_goes_by_the_weights_and_not_the_name(workspace, shipped):
    card, weights = read_model("gru", workspace)
    logits = []
    for shift in (0, 2):
        moved = weights | {"constant": np.array(weights["constant"] + shift)}
        save_model(card.model_copy(update={"name": "moved"}), moved, workspace, overwrite=True)
        logits.append(shared_detector("moved", workspace).score(["a post"]).logits["hate"])
    assert logits[1] - logits[0] == pytest.approx(2, abs=1e-4)


def test_a_network_that_cannot_be_compiled_runs_in_torch_and_is_not_tried_again(
    shipped, tmp_path, monkeypatch
):
    tries, workspace = [], Workspace(tmp_path, tmp_path)
    expected = shipped("gru").predict(["a kind post"])
    monkeypatch.setattr(compiler, "_export", lambda *given: tries.append(given) or 1 / 0)
    for _ in range(2):
        detector = core.load_detector("gru", workspace=workspace)
        assert detector.predict(["a kind post"]) == pytest.approx(expected, abs=0.02)
    assert len(tries) == 1
