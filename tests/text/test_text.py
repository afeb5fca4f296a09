import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import HatelensError
from core.text.mask import mask
from core.text.words import MAX_CHARACTERS, fingerprint, split_words

PIECES = st.sampled_from(["&amp;", "&#128514;", "#BanThem", "@kim", "<b>", "**", "ᴀ", " ", "x"])


@given(st.text() | st.lists(PIECES).map("".join))
def test_words_are_in_order_and_inside_the_text(text):
    post = split_words(text)
    edges = [0, *(edge for span in post.spans for edge in span), len(text)]
    assert edges == sorted(edges)
    assert all(start < end for start, end in post.spans)


@given(st.text(st.characters(exclude_characters="@＠<&/.")))
def test_no_letter_outside_a_dressing_is_missed(text):
    inside = {i for start, end in split_words(text).spans for i in range(start, end)}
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
        ("don&#39;t &amp;amp;", ["don't", "&"]),
        ("the KKK, fuckkkk", ["the", "KKK", ",", "fuckk"]),
        ("https://example.org/a你好", ["你", "好"]),
        ("wоmеn ᴀʀᴇ 🅱ad h̷a̷t̷e̷", ["women", "are", "Bad", "hate"]),
        ("нет, café", ["нет", ",", "café"]),
        ("🐒🐒🐒 ❤️ &#128514;", ["monkey", "red heart", "face with tears of joy"]),
        (":monkey: <:sad_frog:123>", ["monkey", "sad", "frog"]),
        ("#BanThemAll #sendthemback", ["Ban", "Them", "All", "send", "them", "back"]),
        ("Ihatewomen kill_all", ["I", "hate", "women", "kill", "all"]),
        ("Penistone therapists finna sTuPiD", ["Penistone", "therapists", "finna", "sTuPiD"]),
        ("f*** sh*t <kill them>", ["f***", "sh*t", "<", "kill", "them", ">"]),
        ("2017", ["2017"]),
        ("I am a b", ["I", "am", "a", "b"]),
    ],
)
def test_disguises_are_undone(typed, read):
    assert split_words(typed).forms == read


@pytest.mark.parametrize(
    "dressed",
    [
        "@kim I despise refugees!",
        "RT @kim_99: I despise refugees! https://t.co/a1 pic.twitter.com/b2",
        "@kim@example.social I despise refugees! via @lee",
        "&gt; **I** _despise_ [refugees](https://example.org/a)! /u/kim r/news",
        ">!I despise refugees!!<",
        "<@!80351110224678912> ||I ~~despise~~ `refugees`!|| <#4242>",
        '<p class="a">I&nbsp;despise <a href="https://example.org">refugees</a>!</p><br/>',
        "@USER <user> [NAME] I despise refugees! URL [URL] <url>",
    ],
)
def test_a_dressed_post_is_read_as_the_clean_one(dressed):
    post = split_words(dressed)
    assert post.forms == ["I", "despise", "refugees", "!"]
    assert [dressed[start:end] for start, end in post.spans] == post.forms


def test_offsets_point_into_the_text_as_typed():
    text = "a&nbsp;&#128018; #IDespiseRefugees"
    post = split_words(text)
    assert [text[a:b] for a, b in post.spans] == ["a", "&#128018;", "I", "Despise", "Refugees"]
    assert post.joined()[0] == "a monkey I Despise Refugees"


def test_the_fingerprints_in_stored_models_still_hold():
    assert fingerprint("@Kim: Hello, &amp; 😀 world!") == zlib.crc32(b"kimhelloampworld")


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


def test_a_rare_word_is_not_taken_for_two_joined_ones():
    words = ["auntie", "insecurity", "apolitical", "talkin", "subreddit", "victimhood"]
    assert split_words(" ".join([*words, "eachother"])).forms == [*words, "each", "other"]
