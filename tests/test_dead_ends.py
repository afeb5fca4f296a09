"""A page always says what to do next, in words that need no command line."""

import ast
import re

import numpy as np
import pytest
from pydantic import BaseModel, Field

import core
from core.bias.wordlists import load_word_list
from core.datasets.dataset import NAMES
from core.datasets.titles import DATASETS
from core.errors import HatelensError, as_user_error, without_options
from core.workspace.files import ROOT
from core.workspace.jobs import JOBS

UPLOAD = "Your own table…"
PAGES = sorted([ROOT / "app.py", *(ROOT / "pages").rglob("*.py")])


def given(app, text):
    assert not app.file_uploader[0].set_value(("a.csv", text.encode(), "text/csv")).run().exception
    return app


def table(yes, no, column="label"):
    rows = (
        f"{group} post {n},{label}"
        for n in range(40)
        for group, label in [("women", yes), ("men", no)]
    )
    return "\n".join([f"text,{column}", *rows])


def test_labels_of_0_and_1_need_no_choice(open_page):
    train = given(open_page("train", data=UPLOAD), table(1, 0))
    assert not next(button for button in train.button if button.label == "Train").disabled
    audit = given(open_page("audit", audited=UPLOAD), table(1, 0))
    assert any('class="finding"' in block.proto.body for block in audit.get("html"))


@pytest.mark.parametrize(
    ("page", "key"), [("train", "data"), ("audit", "audited"), ("compare", "datasets")]
)
@pytest.mark.parametrize("labels", [("remove", "keep"), (1, 0, "class")])
def test_labels_that_need_a_choice_say_so(open_page, page, key, labels):
    app = given(open_page(page, **{key: UPLOAD}), table(*labels))
    assert "Labels that mean hate" in app.info[0].value
    assert not app.error


def test_costs_shows_the_methods_and_metrics_that_apply(open_page, make_embedding):
    words = load_word_list("race")
    vocabulary = [*words.identity_words, *words.role_words]
    tiny = make_embedding(vocabulary, np.random.default_rng(0).normal(size=(len(vocabulary), 8)))
    found = core.compare_methods(tiny, "race")
    assert {"none", "hard", "soft"} <= set(found["method"]) and "inlp" not in set(found["method"])
    app = open_page("embeddings", lab="Costs", bias="race", embedding=tiny.name, method="inlp")
    assert "hard" in set(app.dataframe[0].value["method"].str.lower())
    assert any("INLP is left out" in caption.value for caption in app.caption)


def test_a_large_download_is_asked_for_before_a_study_or_a_training_run(open_page, monkeypatch):
    monkeypatch.setattr(JOBS, "start", lambda *arguments: pytest.fail("It started"))
    big = "glove-twitter-200"
    for app in (
        open_page("study", mode="Build one", **{"study-embeddings": big}),
        open_page("train", embedding=big),
        open_page("classify", model="gru", embedding=big),
    ):
        assert any("795 MB" in text.value for text in app.markdown)
        assert not [b for b in app.button if "rain" in b.label and not b.disabled]


@pytest.mark.parametrize(("page", "query", "label"), [
    ("classify", {"model": "A Hugging Face classifier…"}, "Hugging Face repository"),
    ("audit", {"detector": "A Hugging Face classifier…"}, "Hugging Face repository"),
    ("compare", {}, "And from Hugging Face"),
    ("train", {"kind": "transfer"}, "Encoder, from Hugging Face"),
])  # fmt: skip
def test_a_hub_model_is_not_downloaded_unasked(open_page, monkeypatch, page, query, label):
    app = open_page(page, **query)
    monkeypatch.setattr("pages.widgets.downloads.download_size", lambda *model: 438e6)
    next(box for box in app.text_input if box.label == label).input("someone/large").run()
    assert any("438 MB" in text.value for text in app.markdown)
    assert not app.error and not app.exception


def test_a_settings_fault_is_told_without_pydantics_words():
    class Form(BaseModel, extra="forbid"):
        roles: list[int] = Field(min_length=2)
        units: int = Field(8, ge=1)

    def fault(**fields):
        with pytest.raises(HatelensError) as error, as_user_error("Bad", ValueError):
            Form(**fields)
        return str(error.value)

    assert fault(role=1) == "Bad: 'roles' is missing; there is no setting called 'role'."
    assert fault(roles=[1]) == "Bad: 'roles' needs 2 or more entries."
    assert fault(roles=[1, "x"]) == "Bad: entry 2 of 'roles' should be a valid integer."
    assert fault(roles=[1, 2], units=0) == "Bad: 'units' should be greater than or equal to 1."


def test_messages_about_a_users_table_name_options_in_brackets_alone():
    folders = ("tables", "datasets", "fairness", "review", "embeddings", "bias")
    files = [file for folder in folders for file in (ROOT / "core" / folder).glob("*.py")]
    calls = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    messages = [ast.unparse(node.exc) for node in calls if isinstance(node, ast.Raise) and node.exc]
    assert sum("--" in message for message in messages) >= 5
    assert [message for message in messages if "--" in without_options(message)] == []


def test_every_data_set_has_a_name_and_a_line():
    assert set(NAMES) <= set(DATASETS)


def test_every_term_that_a_page_asks_for_is_in_the_glossary():
    glossary = (ROOT / "docs" / "glossary.md").read_text("utf-8")
    source = "".join(page.read_text("utf-8") for page in PAGES)
    asked = re.findall(r"(?:GLOSSARY\[|defined\()([^\])]+)", source)
    terms = {term for found in asked for _, term in re.findall(r"""(["'])(.+?)\1""", found)}
    assert len(terms) > 15
    assert [term for term in terms if f"\n| {term} |" not in glossary] == []


def test_no_page_uses_a_control_that_forgets():
    bare = r"\.(\w*select\w*|slider|radio|toggle|segmented_control|\w+_input|text_area)\("
    found = {p.name for p in PAGES if re.search(rf"(?<!controls){bare}", p.read_text("utf-8"))}
    # The first remembers for itself. The others hold what is stored, or is used once.
    assert found == {"anchors.py", "manage.py", "queues.py", "visitors.py"}
