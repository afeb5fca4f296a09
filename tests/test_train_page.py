import pytest

import core
from core.detectors.anchors import load_anchors


@pytest.mark.parametrize(("key", "choice"), [("kind", "semi-ssm"), ("data", "hatexplain")])
def test_proposed_anchors_stay_with_their_model_and_data(open_page, need, monkeypatch, key, choice):
    usual = load_anchors("fahim")
    proposal = usual.model_copy(update={"hate": ["rats", "vermin"]})
    monkeypatch.setattr(core, "propose_anchors", lambda dataset: proposal)
    app = open_page("train", kind="SSM", data=need("davidson"))
    next(button for button in app.button if button.label.startswith("Propose")).click().run()
    assert app.run().multiselect[0].value == ["rats", "vermin"]
    app.selectbox(key=key).set_value(choice).run()
    assert app.multiselect[0].value == usual.hate


def test_edited_anchors_do_not_follow_to_another_kind_of_model(open_page):
    app = open_page("train", kind="SSM", data="davidson")
    usual = app.multiselect[0].value
    assert app.multiselect[0].set_value(usual[:2]).run().multiselect[0].value == usual[:2]
    assert app.selectbox(key="kind").set_value("semi-ssm").run().multiselect[0].value == usual


def test_each_data_set_starts_on_its_own_positive_class(open_page):
    app = open_page("train", data="davidson")
    assert app.segmented_control[0].value == "offensive"
    assert (
        app.selectbox(key="data").set_value("hatexplain").run().segmented_control[0].value == "hate"
    )
