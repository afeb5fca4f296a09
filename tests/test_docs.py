import re

from core.bias.wordlists import load_word_list
from core.home import ROOT

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


def test_the_python_example_runs():
    names = {}
    exec(examples("usage.md", "python")[0], names)
    assert names["detector"].card.name == "space"


def test_the_word_list_example_is_one(tmp_path):
    (tmp_path / "age.toml").write_text(examples("data.md", "toml")[0])
    assert list(load_word_list(tmp_path / "age.toml").roles) == ["young", "old"]


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\(([^):#]+)[#)]", page.read_text("utf-8"))
    ]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
