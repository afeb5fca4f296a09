import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.targets import find_names, find_targets
from core.text.words import split_words


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("Muslims and Jews, Muslims above all", ["Muslims", "Jews"]),
        ("Trans women, not just women", ["trans people", "women"]),
        ("Islam is the problem", ["Muslims"]),
        ("those trannies", ["trans people"]),
        ("#StopRefugees", ["refugees"]),
        ("1mmigrants, wmoen and j*ws", ["immigrants", "women", "Jews"]),
        ("Mus lims and les bians", ["Muslims", "lesbians"]),
        ("Man, the White House is a posh place for banter. 1000 times yikes", []),
    ],
)
def test_groups_are_found_as_people_write_them(text, groups):
    assert find_targets(split_words(text)) == groups


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("@bob Those j e w s &amp; #StopRefugees", ["j e w s", "Refugees"]),
        ("Women's rights, non-binary people and Blakc people",
         ["Women", "non-binary people", "Blakc people"]),
        ("She is black. White kids stare", ["black", "White"]),
        ("My car is black. People like white wine, and polish the poles", []),
        ("Chinese food has trans fats, say Chinese doctors and Poles", ["Chinese", "Poles"]),
        ("hes making bangers and mash", []),
        ("a chink in the armour, in black and white", []),
    ],
)  # fmt: skip
def test_a_name_is_found_where_it_was_typed_and_not_in_another_sense(text, names):
    assert [text[name.start : name.end] for name in find_names(split_words(text))] == names


PIECES = [
    "black",
    "people",
    "j*ws",
    "Mus",
    "lims",
    "🧕",
    "&amp;",
    "#",
    "'s",
    " ",
    " ",
    ".",
    "ＧＡＹ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_names_lie_inside_the_text_in_order(text):
    edges = [edge for name in find_names(split_words(text)) for edge in (name.start, name.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
