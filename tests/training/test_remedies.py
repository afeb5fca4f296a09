import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core.datasets.counterfactuals import swapped_texts
from core.detectors.card import Recipe
from core.training.recipes import make_recipe
from core.training.remedies import (
    CELL,
    PAIR,
    REMEDIES,
    WEIGHT,
    counterfactual,
    group_dro,
    reweigh,
    worst_cells_first,
)
from core.training.train import fit_model
from core.workspace.folders import default_workspace


def table(counts):
    rows = [cell for cell, count in counts.items() for _ in range(count)]
    return pd.DataFrame(rows, columns=["group", "label"]).assign(text="a post")


@given(st.lists(st.integers(5, 60), min_size=6, max_size=6))
def test_after_reweighing_each_group_has_the_overall_share_of_hate(sizes):
    cells = [(group, label) for group in ("a", "b", "") for label in (0, 1)]
    posts = table(dict(zip(cells, sizes, strict=True)))
    for _, rows in reweigh(posts, posts["group"], 0).groupby("group"):
        assert np.average(rows["label"], weights=rows[WEIGHT]) == pytest.approx(posts.label.mean())
        assert rows[WEIGHT].sum() == pytest.approx(len(rows))


def test_dro_starts_with_equal_cells_and_puts_a_post_in_its_smallest():
    posts = table({("a", 0): 300, ("a", 1): 100, ("A|b", 1): 60, ("rare", 1): 2, ("", 1): 58})
    found = group_dro(posts, posts["group"], 0)
    assert sorted(found[CELL].value_counts()) == [60, 60, 100, 300]
    assert list(found.groupby(CELL)[WEIGHT].sum()) == pytest.approx([130] * 4)


def test_dro_moves_its_shares_by_exponentiated_gradients():
    totals, cells, losses = np.zeros(2), np.array([0, 0, 1, 1]), np.array([0.1, 0.3, 2.0, 4.0])
    shares = np.array([0.5, 0.5])
    for _ in range(30):
        factors = worst_cells_first(totals, cells, losses, 4)
        shares = shares * np.exp(0.01 * np.array([0.2, 3.0]))  # Sagawa's Algorithm 1
        shares /= shares.sum()
    assert factors == pytest.approx(2 * shares[cells])


def test_a_counterfactual_keeps_its_label_and_shares_its_posts_weight():
    texts = ["Muslims are vermin", "nice weather", "those kikes again"]
    posts = pd.DataFrame({"text": texts, "label": [1, 0, 1]})
    found = counterfactual(posts, pd.Series("", posts.index), 0)
    copies = found[3:]
    assert list(found["text"][:3]) == texts
    assert copies["text"].str.endswith(" are vermin").all()
    assert (copies["text"].nunique(), set(copies["label"])) == (len(copies), {1})
    assert list(found[PAIR]) == [0, 1, 2, 0, 0, 0]
    assert found[WEIGHT].sum() == pytest.approx(3)


def test_a_swap_changes_every_mention_of_one_group_and_never_writes_one_already_named():
    for text in swapped_texts("Jews and refugees, yes Jews", 28):
        first, second, third = text.lower().replace(" and ", ", yes ").split(", yes ")
        assert first == third != second
        assert (first == "jews") != (second == "refugees")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"remedy": "wish"}, "no remedy 'wish'"),
        ({"by": "dialect"}, "add one .--remedy"),
        ({"remedy": "reweigh", "teacher": "space"}, "only one"),
    ],
)
def test_a_remedy_that_cannot_work_is_refused(options, message):
    with pytest.raises(core.HatelensError, match=message):
        make_recipe("gru", **options)


@pytest.mark.parametrize("kind", [{"kind": "gru", "units": 4}, {"kind": "space", "frozen": True}])
def test_each_remedy_changes_what_is_learned(posts_file, workspace, kind):
    posts = pd.read_csv(posts_file).head(160)
    dataset = core.load_dataset(posts.assign(site=np.where(posts["text"].str.len() > 50, "a", "b")))
    learned = set()
    for remedy in ["none", *REMEDIES]:
        recipe = make_recipe(**kind, epochs=1, remedy=remedy, by="site")
        card, weights = fit_model(recipe, dataset, "remedied", workspace)
        learned.add(float(weights["constant"].sum()))
        assert card.recipe.by == ("site" if remedy in ("reweigh", "group-dro") else None)
    assert len(learned) == 1 + len(REMEDIES)


def test_with_no_groups_in_its_training_posts_a_remedy_evens_out_the_groups_named(posts_file):
    posts = core.load_dataset(posts_file).posts[["text", "label", "split"]]
    posts = posts.assign(group=posts["split"].map({"test": "women"}).fillna(""))
    options = {"remedy": "reweigh", "units": 4, "epochs": 1}
    recipe = Recipe(kind="gru", **options)
    card, _ = fit_model(recipe, core.load_dataset(posts), "named", default_workspace())
    assert card.recipe.by == "named"
