import ast
import doctest
import inspect
import json
import re
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import core
from core.workspace.files import ROOT

SLOW = {"adapt", "compare_methods", "explanation_quality", "run_study", "save_figure", "train"}


@pytest.fixture(scope="module")
def posts(posts_file):
    return pd.read_csv(posts_file).head(150)


@pytest.fixture
def run_notebook(tmp_path, monkeypatch):
    """What each code cell shows. `parameters` take the place of the cell that has that tag."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "hatelens", SimpleNamespace(core=core))

    def run(name, **parameters):
        shown, cells = [], json.loads((ROOT / "examples" / name).read_bytes())["cells"]
        for cell in cells:
            if cell["cell_type"] == "code" and "parameters" not in cell["metadata"].get("tags", []):
                *body, last = ast.parse("".join(cell["source"])).body
                exec(ast.unparse(body), parameters)
                shown.append(eval(ast.unparse(last), parameters))
        return shown

    return run


def test_the_lab_runs_and_each_result_shows_itself_briefly(run_notebook):
    vectors, leans, moved, explanation, pushes, audit, bars, comparison = run_notebook("lab.ipynb")
    assert leans["nurse"] > leans["mechanic"]
    assert all(isinstance(chart, go.Figure) for chart in (moved, pushes, bars))
    for result in (vectors, explanation, audit, comparison):
        assert len(repr(result)) < 400
        assert len(result._repr_html_()) < 8000
    assert ">parasites</span>" in explanation._repr_html_()
    assert len(comparison.plot().data) == 2


def test_the_papers_path_ends_on_a_figure_of_a_columns_width(run_notebook, need, tmp_path):
    need("davidson"), need("twitteraae")
    _, study, _, figure, folder = run_notebook(
        "paper.ipynb", SEEDS=[0], UNITS=4, EPOCHS=1, SHARE=0.08
    )
    variants = [
        "Baseline",
        "Hard race debiasing",
        "Reweighing",
        "Group DRO",
        "Counterfactual pairs",
    ]
    assert [mark.name for mark in figure.data] == variants
    assert list(study.tables["overall"]["fnr"]) == pytest.approx([0.05] * 5, abs=0.01)
    assert "95% recall" in study._repr_html_()
    assert (folder / "trade-offs.tex").exists()
    pdf = (tmp_path / "gap-against-quality.pdf").read_bytes()
    points = float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", pdf)[1])
    assert points / 72 * 2.54 == pytest.approx(7.7, abs=0.1)


@pytest.mark.parametrize("name", core.__all__)
def test_each_public_name_has_an_example_that_fits_it(name, posts, shipped, tmp_path, monkeypatch):
    """The slow ones are only checked against their signatures: other tests run them."""
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_examples(inspect.getdoc(getattr(core, name)))
    assert examples
    names = {key: getattr(core, key) for key in core.__all__}
    names |= {"posts": posts, "detector": shipped("space"), "Path": Path}
    names |= {"vectors": core.load_embedding("builtin"), "load_detector": shipped}
    names["load_dataset"] = lambda source: core.load_dataset(posts)
    if name in SLOW:
        signature = inspect.signature(getattr(core, name))
        names[name] = lambda *a, **k: Mock(bound=signature.bind(*a, **k))
    for example in examples:
        exec(example.source, names)


def test_an_embedding_is_read_like_a_mapping(make_embedding):
    vectors = make_embedding(["king", "queen"], [[3, 4], [0, 2]])
    assert list(vectors["King"]) == pytest.approx([0.6, 0.8])
    assert (list(vectors), "queen" in vectors, "jack" in vectors) == (
        ["king", "queen"],
        True,
        False,
    )
    with pytest.raises(KeyError, match="lacks the word jack"):
        vectors["jack"]
    assert len(repr(core.debias(core.load_embedding("builtin")))) < 100


def test_a_dataframe_gives_what_its_file_does_whatever_its_index(posts_file, shipped):
    frame = pd.read_csv(posts_file).set_axis(np.zeros(400, int))
    assert core.load_dataset(frame).checksum == core.load_dataset(posts_file).checksum
    mine, theirs = (core.evaluate(shipped("gru"), data) for data in (frame, posts_file))
    assert mine.summary["intervals"] == theirs.summary["intervals"]
    assert f"{mine.summary['auc']:.3f}" in mine._repr_html_()


def test_a_dict_is_a_word_list_for_training_too(posts):
    words = {"defining_sets": [["he", "she"]], "roles": {"man": ["pilot"], "woman": ["nurse"]}}
    options = {"bias": words, "debias": "hard", "k": 1, "units": 2, "epochs": 1}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HATELENS_TORCH", "1")  # which spares compiling it
        assert core.train("gru", posts, "by-dict", **options).card.word_list.roles == words["roles"]
    with pytest.raises(core.HatelensError, match="roles"):
        core.debias(core.load_embedding("builtin"), {"defining_sets": [["he", "she"]]})


def test_a_users_text_stays_text_in_a_notebook(shipped):
    table = pd.DataFrame({"label": [0, 1], "p_hate": 0.5, "group": "<script>"})
    for result in (shipped("gru").explain(["<script> x & y"])[0], core.audit(table)):
        assert "<script>" not in result._repr_html_()
