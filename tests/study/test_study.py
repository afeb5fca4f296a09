import json

import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

import core
from core.datasets.contrasts import draw_contrasts
from core.evaluation.results import SHIPPED_RESULTS
from core.study.config import SHIPPED, load_config
from core.study.findings import conclusion
from core.study.tables import tabulate_study
from core.text.words import text_key
from core.workspace import workers
from core.workspace.folders import default_workspace


def test_a_study_sets_the_papers_figures_beside_ours_and_resumes(posts_file, tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text(f"""
        title = "Mine <b>"
        datasets = [{json.dumps(str(posts_file))}, "absent.csv"]
        published = [{{ model = "svm", accuracy = 0.123 }}]
        [models]
        svm = {{}}
        ssm = {{}}
    """)
    first = core.run_study(tmp_path / "mine.toml", tmp_path / "out")
    dataset = core.load_dataset(posts_file)
    direct = [
        core.evaluate(core.train(kind, dataset, f"direct-{kind}"), dataset).summary
        for kind in ("svm", "ssm")
    ]
    assert list(first.table["macro_f1"]) == pytest.approx(
        [result["macro_f1"] for result in direct], abs=0.02
    )
    assert list(first.skipped) == ["absent.csv"]
    report = (tmp_path / "out" / "report.md").read_text()
    assert "(12.3)" in report
    assert "<b>" not in report

    monkeypatch.setattr(
        workers, "executor", lambda *a: pytest.fail("a finished cell was trained again")
    )
    assert core.run_study(tmp_path / "mine.toml", tmp_path / "out").table.equals(first.table)


@pytest.mark.parametrize("name", SHIPPED)
def test_each_published_figure_has_a_cell(name):
    config = load_config(name, default_workspace())
    assert {row["model"] for row in config.published} <= {model.label for model in config.grid()}


def test_suns_tables_come_in_every_format_and_a_failed_cell_spoils_none(grouped_file, tmp_path):
    (tmp_path / "tiny.txt").write_text("cat 1 2\ndog 3 4\n")
    (tmp_path / "sun.toml").write_text(f"""
        TITLE = "<script>alert(1)</script>"
        datasets = {json.dumps(str(grouped_file))}
        embeddings = ["builtin", "tiny.txt"]
        biases = "Race"
        methods = ["Hard", "soft"]
        seeds = [0, 1]
        [models]
        gru = {{ units = 8, epochs = 2 }}
    """)
    study = core.run_study(tmp_path / "sun.toml")
    assert len(study.skipped) == 4  # tiny.txt lacks the words to debias with
    assert all("lacks: black" in why for why in study.skipped.values())
    assert len(study.table) == 6 + 2
    for number in (1, 2, 3, 4, 5, 8):
        path = study.folder / f"table-{number}"
        assert (
            len(pd.read_csv(path.with_suffix(".csv")))
            == len(pd.read_parquet(path.with_suffix(".parquet")))
            > 0
        )
        assert path.with_suffix(".tex").read_text().startswith(r"\begin{tabular}")
    hard = core.measure_bias(core.debias(core.load_embedding("builtin"), "race"), "race")
    assert (
        study.tables["table-1"].set_index("variant").at["race-hard", "mac"]
        == hard.at["mac", "value"]
    )
    page = (study.folder / "report.html").read_text("utf-8")
    assert "Plotly.newPlot" in page
    assert not any(
        text in page for text in ("<script>alert", "<b>Asian", "<script src", str(tmp_path))
    )
    assert study.record["data_checksums"] == {
        "grouped.csv": core.load_dataset(grouped_file).checksum
    }

    (tmp_path / "other.toml").write_text(f"datasets = {json.dumps(str(grouped_file))}")
    with pytest.raises(core.HatelensError, match="holds another study"):
        core.run_study(tmp_path / "other.toml", study.folder)


def test_the_papers_grid_has_its_exception():
    grid = load_config("sun", default_workspace()).grid()
    assert len(grid) == 3 * 5
    narrow = {(model.recipe.embedding, model.variant) for model in grid if model.recipe.k == 1}
    assert narrow == {("glove-wiki-gigaword-300", f"{bias}-soft") for bias in ("gender", "race")}


def test_the_shipped_study_follows_from_its_predictions():
    config, study = (
        load_config("sun-builtin", default_workspace()),
        core.open_study(SHIPPED_RESULTS / "sun-builtin"),
    )
    predictions = pd.read_parquet(study.folder / "predictions.parquet")
    again = tabulate_study(
        config, config.grid(), predictions.query("dataset != 'sbic'"), default_workspace()
    )
    pd.testing.assert_frame_equal(again["table-1"], study.tables["table-1"], atol=1e-5)
    for name in ("table-2", "table-4", "table-5"):
        theirs = study.tables[name].query("dataset != 'sbic'").reset_index(drop=True)
        pd.testing.assert_frame_equal(again[name], theirs, rtol=1e-2, atol=1e-3)


def test_a_studys_solid_marks_are_those_that_its_conclusion_counts():
    study = core.open_study(SHIPPED_RESULTS / "sun-builtin")
    terms = pd.concat([study.tables["table-2"], study.tables["table-3"]])
    changes = terms.query("kind == 'group:variant'").dropna(subset="p")
    assert list(changes["p_adjusted"]) == pytest.approx(
        multipletests(changes["p"], method="holm")[1]
    )
    assert f"of the {len(changes)} gaps" in conclusion(study)
    assert "HateXplain: Posts labelled offensive count as non-hate." in study.notes


def test_no_shipped_result_holds_a_post():
    tables = [pd.read_parquet(path) for path in SHIPPED_RESULTS.rglob("*.parquet")]
    posts = pd.concat(table["post"] for table in tables if "post" in table)
    assert posts.str.fullmatch("#[0-9a-f]{8}|#[0-9a-f]{12}").all()


def test_two_files_of_one_name_are_not_taken_for_one(tmp_path):
    (tmp_path / "s.toml").write_text('datasets = "sbic"\nembeddings = ["a/v.bin", "b/V.bin"]')
    with pytest.raises(core.HatelensError, match="stands twice"):
        load_config(tmp_path / "s.toml", default_workspace())


def test_a_study_never_tests_a_model_on_what_its_starting_point_learned(
    posts_file, tmp_path, brisk
):
    earlier = core.load_dataset(posts_file)
    core.train("space", earlier, "starting-point", epochs=1)
    more = (
        draw_contrasts(each=1, seed=9)
        .sample(600, random_state=0)
        .rename(columns={"grade": "label"})
    )
    pd.concat([pd.read_csv(posts_file), more[["text", "label"]]]).to_csv(
        tmp_path / "more.csv", index=False
    )
    (tmp_path / "on.toml").write_text(
        'datasets = "more.csv"\nsplits = "fahim"\n'
        '[models]\nspace = { start = "starting-point", epochs = 1 }\nsvm = {}'
    )
    study = core.run_study(tmp_path / "on.toml", workers=1)
    test = core.load_dataset(tmp_path / "more.csv", protocol="fahim").split("test")["text"]
    learned = set(earlier.posts.query("split != 'test'")["text"].map(text_key))
    fresh = [text for text in test if text_key(text) not in learned]
    assert 0 < len(fresh) < len(test)
    assert list(pd.read_parquet(study.folder / "predictions.parquet")["post"]) == fresh * 2
    assert f"left out: {len(test) - len(fresh)}" in (study.folder / "report.md").read_text()
