import json

import pytest

import core
from core.study import cells
from core.study.config import SHIPPED, load_config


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
        cells, "fit_model", lambda *a: pytest.fail("a finished cell was trained again")
    )
    assert core.run_study(tmp_path / "mine.toml", tmp_path / "out").table.equals(first.table)


@pytest.mark.parametrize("name", SHIPPED)
def test_each_published_figure_has_a_cell(name):
    config = load_config(name)
    assert {row["model"] for row in config.published} <= {label for label, _ in config.recipes()}
