import pytest

from core.text.targets import find_targets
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
