import pandas as pd
import pytest

from core import load_dataset
from core.datasets import mix
from core.datasets.mix_parts import PARTS
from core.text.words import text_key, undressed
from core.workspace.folders import default_workspace


def keys(texts):
    return {text_key(undressed(text)) for text in texts}


def test_it_holds_no_copy_of_a_test_post(need):
    posts = load_dataset(need("hate-mix")).posts
    train, validation = (keys(posts["text"][posts["split"] == s]) for s in ("train", "validation"))
    assert not train & validation
    for name in ("hatecheck", "vidgen", "davidson", "sbic", "hatemoji"):
        assert not (train | validation) & keys(load_dataset(name).split("test")["text"])
    for suite in mix.DEV_SUITES:
        assert not (train | validation) & keys(pd.read_csv(suite)["text"])


def test_gab_joins_once_it_is_supplied(tmp_path, monkeypatch):
    monkeypatch.setenv("HATELENS_DATA", str(tmp_path))
    assert "Kennedy et al. 2022" not in mix.credit(default_workspace())
    (tmp_path / "gab").mkdir()
    (tmp_path / "gab" / "ghc_train.tsv").touch()
    assert "Kennedy et al. 2022" in mix.credit(default_workspace())


@pytest.mark.parametrize(
    ("name", "post", "column"),
    [
        ("davidson", {"grade": "offensive", "hate_votes": 1}, "trust"),
        ("edos", {"grade": "hate", "kind": "3.1 casual use of gendered slurs"}, "trust"),
        ("sbic", {"grade": "offensive", "group": "political groups", "origin": "Gab"}, "trust"),
        ("sbic", {"grade": "neither", "group": "", "origin": "Stormfront"}, "share"),
        ("vidgen", {"grade": "neither"}, "offensive_trust"),
    ],
)
def test_what_a_set_does_not_settle_has_no_weight(name, post, column):
    assert PARTS[name](pd.DataFrame([post]))[column].tolist() == [0]
