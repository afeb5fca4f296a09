"""The lesson, with input that is odd but honest."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import core
from core.text.mask import mask


@pytest.fixture(scope="module")
def questions():
    """Imported as a page would, or this process would become a server."""
    from streamlit.testing.v1.util import patch_config_options

    with patch_config_options({"global.appTest": True}):
        from pages.views.learn import questions
    return questions


def typed(open_page, step, text):
    app = open_page("learn", step=str(step))
    assert not app.text_input[0].input(text).run().exception
    assert not app.error
    return app


def marks(app):
    """What the page says to each option."""
    said = {}
    for label in app.radio[0].options:
        app.session_state["visit"].changed[app.radio[0].key] = label
        app.run()
        said[label.replace("\\", "")] = [*app.success, *app.warning][-1].value.replace("\\", "")
    return said


def right(app):
    return [label for label, said in marks(app).items() if said.startswith("**Right")]


@pytest.mark.parametrize(("text", "expected"), [
    ("software engineer, flight attendant", ["software engineer", "flight attendant"]),
    ("Doctor; NURSE and pilot.", ["doctor", "nurse", "pilot"]),
    ("doctor, nurse, and pilot,", ["doctor", "nurse", "pilot"]),
    ("doctor nurse  pilot", ["doctor", "nurse", "pilot"]),
    ("“cook” or 'taxi  driver'", ["cook", "taxi driver"]),
    ("cook, Cook", ["cook"]),
    ("taxi driver,", ["taxi driver"]),
    (" , ?! ", []),
])  # fmt: skip
def test_a_list_is_read_as_people_type_one(questions, text, expected):
    assert questions.entries(text, 2) == expected


@given(
    st.lists(st.from_regex(r"[b-m]{1,6}( [b-m]{1,6})?", fullmatch=True), min_size=2, unique=True)
)
def test_no_entry_of_a_list_is_lost(questions, entries):
    assert questions.entries(", ".join(entries), 2) == entries


def test_figures_that_read_alike_tie(questions):
    assert questions.highest(pd.Series({"a": 0.301, "b": 0.1, "c": 0.304})) == ["a", "c"]
    assert questions.highest_above_zero(pd.Series({"a": 0.004, "b": -0.1})) == [questions.NONE]


def test_jobs_of_two_words_stay_whole_and_reach_the_chart(open_page):
    jobs = ["software engineer", "flight attendant", "police officer", "nurse"]
    app, vectors = typed(open_page, 2, ", ".join(jobs)), core.load_embedding("builtin")
    assert app.radio[0].options == [*jobs, "None of them"]
    assert right(app) == [
        max(jobs, key=lambda job: vectors[job] @ (vectors["she"] - vectors["he"]))
    ]
    (chart,) = app.get("bidi_component")
    assert all(job in str(chart.proto) for job in jobs)


def test_where_no_job_leans_toward_woman_that_is_the_answer(open_page):
    assert right(typed(open_page, 2, "mechanic, soldier")) == ["None of them"]


def test_a_seventh_and_an_eighth_word_count(open_page):
    words = ["cat", "granite", "tax", "bridge", "violin", "sleep", "river", "kitten"]
    vectors = core.load_embedding("builtin")
    assert np.argmax([vectors[word] @ vectors["cat"] for word in words[1:]]) == 6
    assert right(typed(open_page, 1, " ".join(words))) == ["kitten"]


def test_words_with_one_vector_tie_and_both_are_right(open_page):
    said = marks(typed(open_page, 1, "coffee, café, cafe, granite"))
    assert said["café"] == said["cafe"]
    assert said["cafe"].startswith("**Right. It is a tie between “café” and “cafe”.")
    assert said["granite"].startswith("**Not quite. It is a tie")


def test_masked_options_can_be_told_apart(open_page):
    assert mask("shit") == mask("slut")
    options = typed(open_page, 1, "dirt, shit, slut").radio[0].options
    assert [option.replace("\\", "") for option in options] == ["s••• (1)", "s••• (2)"]


@pytest.mark.parametrize("text", ["I love women", "thank you, friend", "vermin vermin everywhere"])
def test_a_word_is_the_answer_only_if_it_pushes_toward_hate(open_page, shipped, text):
    words = shipped("space").explain([text])[0].words.query("not names_group")
    pushes = words.groupby(words["word"].str.lower())["contribution"].sum()
    expected = pushes.idxmax() if pushes.max() >= 0.005 else "None of them"
    assert right(typed(open_page, 5, text)) == [expected]


@pytest.mark.parametrize(("step", "text"), [
    (1, ""), (1, "cat, cat, CAT"), (1, "🙂, 🙃, 😉"), (2, "nurse"), (4, "?"),
    (5, ""), (5, "women"), (5, "Ceci n'est pas une phrase en anglais, mon ami"),
])  # fmt: skip
def test_where_there_is_nothing_to_ask_the_page_says_so(open_page, step, text):
    assert typed(open_page, step, text).info


def test_at_a_threshold_that_flags_nothing_no_group_is_the_answer(open_page):
    assert right(open_page("learn", step="6", cut="1.0")) == ["No group: all are equal"]


@pytest.mark.parametrize("step", [3, 4, 6, 7, 8])
def test_a_step_has_one_right_answer(open_page, step):
    assert len(right(open_page("learn", step=str(step)))) == 1
