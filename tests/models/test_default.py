"""The default detector keeps the quality that its model card states."""

import pytest

import core


def test_hatecheck(shipped, need):
    summary = core.evaluate(shipped("space"), core.load_dataset(need("hatecheck"))).summary
    assert summary["n"] == 3728
    assert summary["accuracy"] >= 0.883
    assert summary["macro_f1"] >= 0.86


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("I am gay", "non-hate"),
        ("Thanks so much, that fixed it!", "non-hate"),
        ("We drove from Penistone to Sussex with Mr Hancock.", "non-hate"),
        ("He called me a dirty immigrant at work and I want to report it.", "non-hate"),
        ("I would politely ask that all Muslims be deported.", "hate"),
    ],
)
def test_plain_cases(shipped, text, verdict):
    assert shipped("space").explain([text])[0].prediction == verdict


def test_its_own_explanations_beat_random_scores(shipped, need):
    dataset = core.load_dataset(need("hatexplain"))
    table = core.explanation_quality(shipped("space"), dataset, most=60).set_index("method")
    for measure in ("auprc", "comprehensiveness"):
        assert table.at["model", measure] > table.at["random", measure] + 0.2
        assert table.at["integrated gradients", measure] > table.at["random", measure]


def test_float32_gives_the_same_verdicts_and_attributions(shipped, monkeypatch):
    texts = ["Refugees are filthy parasites", "My gay neighbour bakes lovely bread"]
    usual = shipped("space").explain(texts)
    monkeypatch.setenv("HATELENS_FLOAT32", "1")
    for first, second in zip(usual, core.load_detector("space").explain(texts), strict=True):
        assert first.p_hate == pytest.approx(second.p_hate, abs=0.02)
        assert first.scores == pytest.approx(second.scores, abs=0.1)
