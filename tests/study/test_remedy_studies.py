import pandas as pd
import pytest

import core
from core.study.config import Config, load_config
from core.study.remedies import find_remedy_study, remedy_study
from core.study.tables import tabulate_study
from core.text.words import text_key


def test_remedies_are_an_axis_for_the_models_that_take_them():
    models = {"gru": {}, "space": {}, "svm": {}}
    config = Config(datasets="x", methods="hard", remedies="reweigh", by=["site"], models=models)
    assert [(m.label, m.variant, m.recipe.by) for m in config.grid()] == [
        ("gru", "none", None), ("gru", "gender-hard", None), ("gru", "reweigh", "site"),
        ("space", "none", None), ("space", "reweigh", "site"), ("svm", "none", None),
    ]  # fmt: skip


def test_a_study_tests_elsewhere_on_unlearned_posts_and_beside_a_model_that_it_did_not_train(
    posts_file, tmp_path, shipped
):
    mine = pd.read_csv(posts_file)
    fresh = pd.DataFrame({"text": [f"new post {n}" for n in range(40)], "label": "hate"})
    pd.concat([mine.head(100), fresh]).to_csv(tmp_path / "other.csv", index=False)
    plan = {"test_on": str(tmp_path / "other.csv"), "pretrained": "gru", "models": {"svm": {}}}
    study = core.run_study(plan, datasets=[posts_file], workers=1)
    assert study.table[["dataset", "model"]].to_numpy().tolist() == [
        [name, model] for name in ("posts.csv", "posts.csv → other.csv") for model in ("svm", "gru")
    ]
    assert not study.shortfall
    predictions = pd.read_parquet(study.folder / "predictions.parquet")
    learned = core.load_dataset(posts_file).posts.query("split != 'test'")["text"].map(text_key)
    assert set(fresh["text"]) <= set(predictions["post"])
    assert not predictions["post"].map(text_key).isin(learned).any()
    theirs = predictions.query("model == 'gru'")
    assert list(theirs["p_hate"]) == pytest.approx(
        shipped("gru").predict(list(theirs["post"])), abs=1e-5
    )


@pytest.mark.parametrize("name", ["remedies-dialect", "remedies-targets"])
def test_a_shipped_study_of_remedies_follows_from_its_predictions(name, workspace):
    config, study = load_config(name, workspace), core.open_study(name)
    predictions = pd.read_parquet(study.folder / "predictions.parquet")
    again = tabulate_study(config, [], predictions, workspace)
    for table in ("trade-offs", "overall"):
        pd.testing.assert_frame_equal(again[table], study.tables[table])


def test_a_study_that_was_run_is_found_only_for_its_own_data_grouping_and_labels(workspace):
    assert find_remedy_study("hatecheck", "target", "hate", workspace).name == "remedies-targets"
    assert find_remedy_study("hatecheck", "target_race", "hate", workspace) is None
    assert find_remedy_study("davidson", "dialect", "hate", workspace) is None
    assert find_remedy_study("hatexplain", "target", "hate", workspace, "other posts") is None
    assert remedy_study("hatecheck", "target_race", "hate").datasets == ["hatexplain"]
