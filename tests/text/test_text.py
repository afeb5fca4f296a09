import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import HatelensError
from core.text.mask import mask
from core.text.words import MAX_CHARACTERS, split_words


@given(st.text())
def test_words_are_in_order_and_miss_no_letter(text):
    spans = split_words(text).spans
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    inside = {i for start, end in spans for i in range(start, end)}
    assert {i for i, character in enumerate(text) if character.isalpha()} <= inside


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("h4te", ["hate"]),
        ("h a t e", ["hate"]),
        ("ha\u200bte", ["hate"]),
        ("ｈａｔｅ", ["hate"]),
        ("soooo", ["soo"]),
        ("don’t!", ["don't", "!"]),
        ("you &amp; me", ["you", "&", "me"]),
        ("@Ann https://example.org/a?b=1", ["user", "link"]),
        ("2017", ["2017"]),
        ("I am a b", ["I", "am", "a", "b"]),
    ],
)
def test_disguises_are_undone(typed, read):
    assert split_words(typed).forms == read


def test_an_overlong_text_is_refused():
    with pytest.raises(HatelensError, match="limit"):
        split_words("a" * (MAX_CHARACTERS + 1))


def test_the_mask_hides_profanity_but_not_identities_or_places():
    assert mask("Shit, you b1tches") == "S•••, you b••••••"
    harmless = "I am gay, she is a lesbian, and we live in Scunthorpe with spices"
    assert mask(harmless) == harmless


@given(st.text(alphabet="shitfuck *!\u200bİ"))
def test_the_mask_keeps_offsets(text):
    assert len(mask(text)) == len(text)
