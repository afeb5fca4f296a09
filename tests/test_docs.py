import re
import shlex

from core import load_embedding, measure_bias
from core.bias.methods import METHODS
from core.bias.metrics import METRICS
from core.bias.wordlists import load_word_list
from core.cli import app
from core.study.config import load_config
from core.workspace.files import ROOT
from core.workspace.folders import default_workspace

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


def test_the_python_example_runs():
    names = {}
    exec(examples("reference.md", "python")[0], names)
    assert names["detector"].card.name == "space"


def test_the_example_of_a_new_method_is_one():
    names = {}
    try:
        exec(examples("architecture.md", "python")[0], names)
    finally:
        del METHODS["half"]
    whole, half = (
        measure_bias(e).at["direct_bias", "value"]
        for e in (load_embedding("builtin"), names["fair"])
    )
    assert half < 0.9 * whole


def test_the_readmes_commands_run(cli, need):
    need("davidson"), need("twitteraae")
    for line in examples("../README.md", "sh")[1].splitlines():
        small = ["--units", 8, "--epochs", 1] * line.startswith("hatelens train")
        result = cli(*shlex.split(line)[1:], *small)
        assert (result.status, bool(result.out)) == (0, True), result.err


def test_the_study_example_is_one(tmp_path):
    (tmp_path / "mine.toml").write_text(examples("reference.md", "toml")[0])
    assert len(load_config(tmp_path / "mine.toml", default_workspace()).grid()) == (2 + 1) * 7 * 3


def test_the_docs_name_every_command_metric_and_method():
    reference, methods = (
        (ROOT / "docs" / f"{name}.md").read_text("utf-8").lower()
        for name in ("reference", "methods")
    )
    assert [
        c.callback.__name__
        for c in app.registered_commands
        if f"`{c.callback.__name__}" not in reference
    ] == []
    assert [
        name
        for name in [*METHODS, *(m.label.lower() for m in METRICS.values())]
        if name not in methods
    ] == []


def test_the_word_list_example_is_one(tmp_path):
    (tmp_path / "age.toml").write_text(examples("data.md", "toml")[0])
    assert list(load_word_list(tmp_path / "age.toml").roles) == ["young", "old"]


def test_no_page_holds_a_merge_conflict():
    assert [page.name for page in PAGES if "\n<<<<<<<" in page.read_text("utf-8")] == []


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\(([^):#]+)[#)]", page.read_text("utf-8"))
    ]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
