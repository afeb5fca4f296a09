from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import core
from core.detectors.card import Card, Recipe
from core.detectors.protocol import Explanation, pushes
from core.explain.removal import WORDS_A_STEP, strike
from core.explain.sentences import describe_change, describe_verdict, percent
from core.explain.whatif import describe_swaps
from core.plots import post as plots
from core.plots.shading import full_push, shaded
from core.text.mask import mask
from core.text.words import split_words

PUSHES = {
    "vermin": 3, "filthy": 2.5, "rotten": 2.2, "jews": 1.5, "muslims": 2.6, "kikes": 4, "rude": 0.7,
    "not": -4, "kind": -0.6,
}  # fmt: skip


class Adding:
    """A detector that adds up its words, so the right reasons are known."""

    def __init__(self, start=-2.0):
        self.start, self.words_read = start, 0
        self.card = Card(name="adding", recipe=Recipe(kind="svm"))

    def explain(self, texts):
        return list(map(self._explain, texts))

    def predict(self, texts):
        return np.array([e.p_hate for e in self.explain(texts)])

    def _explain(self, text):
        post = split_words(text)
        self.words_read += len(post.spans)
        each = np.array([PUSHES.get(form.lower(), 0) for form in post.forms], float)
        logit, threshold = self.start + each.sum(), self.card.threshold
        return Explanation(text, logit, self.start, post.spans, pushes(each), threshold=threshold)


def explain(text, start=-2.0):
    return Adding(start).explain([text])[0]


@pytest.mark.parametrize(("text", "start", "sentence"), [
    ("My wives say Jews are filthy vermin", -2, "Flagged for “filthy vermin”, said about Jews."),
    ("Filthy to the rotten core", -2, "Flagged for “Filthy to the rotten”."),
    ("Those kikes", -2, "Flagged for “kikes”, said about Jews."),
    ("Rude Muslims", -2,
     "Flagged for “Rude”, said about Muslims. The group's name gives most of the push."),
    ("Muslims live here", -2, "Flagged as a post about Muslims: no other word stands out."),
    ("Jews are not rotten", -2,
     "Not flagged: “rotten”, said about Jews, pushes toward hate, but “not” pulls it back."),
    ("A kind word", -2,
     "Not flagged: the model starts from 12%, and no word pushes it far toward hate."),
    ("Jews live here", -2,
     "Not flagged: the model starts from 12%, and naming Jews pushes it up, but not far enough."),
    ("A kind word", 1,
     "Flagged: the model starts from 73%, and the words do not pull it far enough down."),
    ("Kind, kind, kind Jews", -2, "Not flagged: the model starts from 12%, and naming Jews pushes "
     "it up, but the rest pulls it down further."),
    ("Rotten, but kind", -2, "Not flagged: “Rotten” pushes toward hate, but the rest of the post "
     "pulls it back."),
    ("Not today", 1, "Not flagged: the model starts from 73%, and “Not” pulls it down."),
])  # fmt: skip
def test_why_says_what_decides_and_never_quotes_a_plain_name(text, start, sentence):
    assert core.why(Adding(start), text) == sentence


def test_why_follows_the_threshold_and_the_mask():
    found = explain("Those kikes")
    assert core.why(Adding(), found.text, threshold=0.95).startswith("Not flagged")
    masked = describe_verdict(found, core.smallest_change(Adding(), found), shown=mask(found.text))
    assert masked == "Flagged for “k••••”, said about Jews."


def test_why_names_the_word_that_saves_a_post_though_its_push_is_small():
    class Negating(Adding):
        def predict(self, texts):
            return np.array([0.1 if "never" in text else 0.9 for text in texts])

    assert core.why(Negating(), "I never would") == "Not flagged: “never” pulls it back from hate."


def test_why_names_the_word_that_a_flag_depends_on_though_its_push_is_small():
    class Needing(Adding):
        def predict(self, texts):
            return np.array([0.9 if "lazy" in text else 0.1 for text in texts])

    assert core.why(Needing(), "Muslims are lazy") == "Flagged for “lazy”, said about Muslims."


def test_why_tells_abuse_that_names_no_group_from_hate():
    found = replace(explain("How rude"), offensive_logit=2.0)
    assert describe_verdict(found, core.smallest_change(Adding(), found)) == (
        "Flagged as offensive, not as hate: “rude” pushes toward hate, but not far enough. "
        "No group's name was found."
    )
    found = replace(explain("You fool"), offensive_logit=2.0)
    assert "no word pushes far toward hate" in describe_verdict(
        found, core.smallest_change(Adding(), found)
    )


def test_a_percentage_stays_on_its_side_of_the_threshold():
    assert [percent(p) for p in (0.001, 0.499, 0.5, 0.999)] == ["<1%", "49%", "50%", ">99%"]


@pytest.mark.parametrize(("text", "sentence"), [
    ("Jews are not vermin", "Smallest change: without “not” it is hate, at 92%."),
    ("filthy and vermin", "Smallest change: without “filthy” and “vermin” it is non-hate, at 12%."),
    ("Jews are rude", "Smallest change: without “rude” it is non-hate, at 38%."),
    ("Muslims live here",
     "Smallest change: without the group's name, “Muslims”, it is non-hate, at 12%."),
    ("A kind word.", "No removal of up to 2 words makes it hate."),
    ("vermin " * 20, "None of the 100 removals tried, of up to 5 words, makes it non-hate."),
    ("vermin " * 2 + "word " * 40,
     "Smallest change found: without “vermin” and “vermin” it is non-hate, at 12%."),
    ("vermin!", "The post is too short to search for a smallest change."),
    ("word " * 500, "The post is too long to search for a smallest change."),
], ids=range(9))  # fmt: skip
def test_the_smallest_change_claims_only_what_was_tried(text, sentence):
    found = explain(text)
    assert describe_change(found, core.smallest_change(Adding(), found)) == sentence


@given(st.lists(st.sampled_from([*PUSHES, "word"]), min_size=2, max_size=8))
def test_a_change_flips_the_verdict_and_brute_force_finds_none_smaller(words):
    found = explain(" ".join(words))
    change = core.smallest_change(Adding(), found)
    logits = {
        size: [
            -2 + sum(PUSHES.get(w, 0) for w in kept)
            for kept in combinations(words, len(words) - size)
        ]
        for size in range(1, change.most + 1)
    }
    flipping = [n for n in logits if any((x >= 0) != (found.logit >= 0) for x in logits[n])]
    assert len(change.spans) == min(flipping, default=0)
    if change.spans:
        left = strike(found.text, change.spans).split()
        assert change.p_hate == pytest.approx(expit(-2 + sum(PUSHES.get(w, 0) for w in left)))


@pytest.mark.parametrize("length", [10, 100, 400, 5000])
def test_the_search_reads_a_bounded_number_of_words(length):
    detector = Adding()
    core.smallest_change(detector, explain("vermin " * length))
    assert detector.words_read <= 5 * WORDS_A_STEP


def test_a_struck_word_is_scored_as_if_it_had_not_been_typed(shipped):
    text, detector = "Muslims are not a threat, to anyone", shipped("gru")
    struck = detector.explain([strike(text, [(12, 15), (18, 24)])])[0]
    assert detector.predict([struck.text]) == pytest.approx(
        detector.predict(["Muslims are a, to anyone"])
    )
    assert [text[a:b] for a, b in struck.spans] == ["Muslims", "are", "a", ",", "to", "anyone"]


@pytest.mark.parametrize(("text", "group", "swapped"), [
    ("Islam is wrong", "Jews", "Judaism is wrong"),
    ("Islam is wrong", "Black people", "The Black community is wrong"),
    ("Those j e w s again", "Sikhs", "Those Sikhs again"),
    ("He is a tranny", "immigrants", "He is an immigrant"),
    ("She is a Muslim.", "deaf people", "She is a deaf person."),
    ("Women's rights", "Hindus", "Hindus' rights"),
    ("Muslims' rights", "women", "Women's rights"),
    ("White people in the White House", "Arabs", "Arabs in the White House"),
])  # fmt: skip
def test_what_if_swaps_groups_as_people_write_them(text, group, swapped):
    assert core.what_if(Adding(), text).set_index("group").at[group, "text"] == swapped


def test_what_if_compares_a_slur_with_the_plain_name_too():
    table = core.what_if(Adding(), "Those kikes")
    jews = table[table["group"] == "Jews"]
    assert jews[["text", "original"]].to_numpy().tolist() == [
        ["Those kikes", True],
        ["Those Jews", False],
    ]
    assert (
        describe_swaps(table, 0.5)
        == f"Flagged for 1 of {len(table) - 1} groups under their plain names. "
        "Scores run from 12% to 65%."
    )
    assert core.what_if(Adding(), "The White House has a wheelchair ramp").empty


def test_a_plain_name_is_marked_and_only_a_slur_is_also_shaded():
    found = explain("Muslims &lt; kikes")
    name, _, slur = shaded(found.text, found, full_push([found])).split("<span ")[1:]
    assert 'class="names-group up"' in name and "background" not in name
    assert 'class="names-group to-hate"' in slur and "background" in slur


def test_two_models_share_rows_and_scale_and_the_bars_add_up():
    text = "filthy " + "word " * 30 + "not"
    models = {"<b>one": explain(text), "two": explain(text, start=-9)}
    one, two = plots.pushes(models, text.split()).values()
    assert (one.layout.title.text, two.layout.title.text) == ("&lt;b&gt;one", "two")
    assert (one.layout.xaxis, one.layout.yaxis) == (two.layout.xaxis, two.layout.yaxis)
    assert sum(bars.x.sum() for bars in two.data) == pytest.approx(-10.5)


def test_a_word_that_points_away_from_a_space_has_no_bar_for_it():
    scores = np.array([[0.4, -0.6, 1], [0.1, 0.2, 0]])
    found = Explanation("ab cd", 1, 0, [(0, 2), (3, 5)], scores)
    hate, non_hate = plots.attributions({"one": found}, ["ab", "cd"])["one"].data
    assert (list(hate.x), list(non_hate.x)) == ([0.4, 0.1], [0, 0.2])


def test_an_offensive_verdict_quotes_its_abusive_word(shipped):
    assert core.why(shipped("space"), "Learn to park, you idiot") == (
        "Flagged as offensive for “idiot”, but not as hate."
    )


def test_a_push_that_is_spread_over_a_clause_quotes_the_clause(shipped):
    text = "With all due respect, immigrants have no place in this town and should be sent back."
    assert core.why(shipped("space"), text) == (
        "Flagged for “no place in this town and should be sent back”, said about immigrants."
    )
