import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.mask import mask
from core.text.unmask import unmask

POST = "This printer is a piece of shit and I hate it."


@pytest.mark.parametrize(("edited", "meant"), [
    ("This phone is a piece of s•••!", "This phone is a piece of shit!"),
    ("s•••, s•••. This printer is a piece of junk", "shit, shit. This printer is a piece of junk"),
    ("a piece of s••", "a piece of shi"),
    ("a piece of ••• and I hate it.", "a piece of hit and I hate it."),
    ("My list:\n• news•today\n••• the end", "My list:\n• news•today\n••• the end"),
])  # fmt: skip
def test_hidden_letters_come_back_and_a_users_own_bullets_stay(edited, meant):
    assert unmask(edited, POST) == meant


@given(st.integers(0, len(POST)), st.text("xyz !", max_size=5))
def test_typing_into_a_masked_post_is_typing_into_the_post(place, typed):
    shown = mask(POST)
    edited = shown[:place] + typed + shown[place:]
    assert unmask(edited, POST) == POST[:place] + typed + POST[place:]
