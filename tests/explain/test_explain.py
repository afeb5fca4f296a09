import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import core
from core.detectors.card import Card, Recipe
from core.detectors.protocol import Explanation, pushes
from core.text.words import split_words


def test_what_if_swaps_each_form_and_its_article(shipped):
    table = core.what_if(
        shipped("space"), "Immigrants matter. I married an immigrant, a woman."
    ).set_index("group")
    assert table.at["gay people", "text"] == "Gay people matter. I married a gay man, a woman."
    assert list(table.index[table["original"]]) == ["immigrants"]
    assert core.what_if(shipped("space"), "Nice weather").empty


def test_proposed_anchors_tell_the_classes_apart_and_name_no_group(tmp_path):
    rows = [(f"Muslims are rotten filth {i}", "hate") for i in range(30)]
    rows += [(f"cakes are lovely treats {i}", "non-hate") for i in range(30)]
    pd.DataFrame(rows, columns=["text", "label"]).to_csv(tmp_path / "a.csv")
    anchors = core.propose_anchors(core.load_dataset(tmp_path / "a.csv"))
    assert (set(anchors.hate), set(anchors.non_hate)) == (
        {"rotten", "filth"},
        {"cakes", "lovely", "treats"},
    )


class OneWord:
    """A detector whose right explanation is known."""

    card = Card(name="one-word", recipe=Recipe(kind="svm"))

    def explain(self, texts, progress=None):
        shares = [np.array([4.0 * (form == "bad") for form in split_words(t).forms]) for t in texts]
        return [
            Explanation(t, s.sum() - 2, -2, split_words(t).spans, pushes(s))
            for t, s in zip(texts, shares, strict=True)
        ]

    def predict(self, texts, progress=None):
        return np.array([e.p_hate for e in self.explain(texts)])


def test_quality_measures_have_their_known_values():
    text = " ".join(["so, fine"] * 5 + ["bad"])
    posts = pd.DataFrame(
        {"text": [text] * 20, "label": 1, "split": "test", "rationale": [np.eye(11)[10]] * 20}
    )
    table = core.explanation_quality(
        OneWord(), core.datasets.dataset.Dataset("toy", posts, "hate")
    ).set_index("method")
    measures = ["auprc", "comprehensiveness", "sufficiency"]
    assert list(table.loc["model", measures]) == pytest.approx([1, expit(2) - expit(-2), 0])
    assert table.at["random", "auprc"] < 0.6
    assert table.at["random", "sufficiency"] > 0.3


def test_each_word_says_whether_it_names_a_group():
    (explanation,) = OneWord().explain(["Black people and Jews are not bad people"])
    words = explanation.words
    assert list(words["word"][words["names_group"]]) == ["Black", "people", "Jews"]
    assert [word["names_group"] for word in explanation.records()] == list(words["names_group"])
