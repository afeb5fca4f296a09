import re
import shlex

from benchmarks.pictures import PICTURES
from core import load_embedding, measure_bias, open_study
from core.bias.methods import METHODS
from core.bias.metrics import METRICS
from core.bias.wordlists import load_word_list
from core.cli import app
from core.evaluation.results import shipped_result
from core.study.config import load_config
from core.study.findings import gap_changes
from core.workspace.files import ROOT
from core.workspace.folders import default_workspace

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]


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


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    links = [
        (page.parent / file if file else page, anchor)
        for page in PAGES
        for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8"))
    ]
    assert links
    assert [file for file, _ in links if not file.exists()] == []
    assert [(file.name, to) for file, to in links if to and to not in anchors(file)] == []


def test_every_picture_is_shown_and_can_be_remade():
    shown = {
        name for page in PAGES for name in re.findall(r"([\w-]+)\.png", page.read_text("utf-8"))
    }
    assert shown == set(PICTURES)


def test_the_readmes_figures_are_those_of_the_shipped_results():
    readme = (ROOT / "README.md").read_text("utf-8")
    for model in ("space", "gru"):
        posts = shipped_result("audits", model, "hatecheck")
        assert f"{((posts['p_hate'] >= 0.5) == posts['label']).mean():.1%}" in readme
    sun = open_study("sun-builtin")
    assert f"trained {len(sun.table)} small" in readme
    assert f"none of the {len(gap_changes(sun))} gaps" in readme
    assert not (gap_changes(sun)["p_adjusted"] < 0.05).any()
    remedies = open_study("remedies-dialect").tables["trade-offs"].query("outcome == 'fp'")
    for _, row in remedies.query("variant in ('none', 'reweigh', 'group-dro')").iterrows():
        assert f"| {row['rate']:.1%} | {row['other_rate']:.1%} | {row['macro_f1']:.1%} |" in readme
