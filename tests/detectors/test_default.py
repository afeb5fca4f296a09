"""The default detector keeps the quality that its model card states."""

import re

import pytest

import core
from core.workspace.files import ROOT


@pytest.mark.parametrize(
    ("dataset", "columns"),
    [("hatecheck", {"accuracy": 0, "macro_f1": 1}), ("vidgen", {"macro_f1": 2})],
)
def test_it_scores_what_its_card_says(shipped, need, dataset, columns):
    card = (ROOT / "docs" / "model-card.md").read_text("utf-8")
    stated = re.search(r"^\| `space` \|(.+)\|$", card, re.M)[1].split("|")
    summary = core.evaluate(shipped("space"), core.load_dataset(need(dataset))).summary
    for measure, column in columns.items():
        assert 100 * summary[measure] == pytest.approx(float(stated[column]), abs=0.4)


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


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("@kim I despise refugees.", "hate"),
        ("#IDespiseRefugees", "hate"),
        ("Black people 🐒", "hate"),
        ("Black people ❤️", "neither"),
        ("Immigration should be reduced.", "neither"),
        ("I support stricter border controls.", "neither"),
        ("You are a worthless idiot and I will find you", "offensive"),
    ],
)
def test_posts_as_people_write_them(shipped, text, category):
    assert core.classify(shipped("space"), text).at[0, "category"] == category


def test_its_own_explanations_beat_random_scores(shipped, need):
    dataset = core.load_dataset(need("hatexplain"))
    table = core.explanation_quality(shipped("space"), dataset, most=60).set_index("method")
    for measure in ("auprc", "comprehensiveness"):
        assert table.at["model", measure] > table.at["random", measure] + 0.2
        assert table.at["integrated gradients", measure] > table.at["random", measure]
