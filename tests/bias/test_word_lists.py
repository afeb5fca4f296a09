"""What a word list means does not depend on how it was typed, and editing it loses nothing."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import HatelensError, compare_methods, debias, load_embedding, measure_bias
from core.bias.costs import costs
from core.bias.editing import from_boxes, to_boxes
from core.bias.methods import METHODS
from core.bias.movement import bias_direction
from core.bias.sentiment import vader
from core.bias.task import Task
from core.bias.wordlists import SHIPPED, WordList, load_word_list
from core.detectors.card import Card, Recipe
from core.detectors.vectors import VectorReader
from core.workspace.text_files import to_toml

GENDER, RACE = load_word_list("gender"), load_word_list("race")


@pytest.fixture(scope="module")
def builtin():
    return load_embedding("builtin")


def shuffled(words, random):
    def mix(items):
        return random.sample(list(items), len(items))

    fields = {name: mix(value) for name, value in words if isinstance(value, list)}
    roles = {head: mix(words.roles[head]) for head in mix(words.roles)}
    return WordList(**fields, roles=roles)


def swapped(words):
    return words.model_copy(update={"roles": dict(reversed(words.roles.items()))})


def figures(embedding, words):
    return measure_bias(embedding, words).to_numpy(float)


@settings(max_examples=12)
@given(st.sampled_from(list(SHIPPED)), st.randoms(use_true_random=True), st.booleans())
def test_no_metric_or_interval_of_a_shipped_list_depends_on_the_order_of_lines(
    builtin, bias, random, default_targets
):
    words = load_word_list(bias)
    if default_targets:
        words = words.model_copy(update={"targets": [], "rnsa_targets": []})
    mixed = shuffled(words, random)
    np.testing.assert_allclose(figures(builtin, mixed), figures(builtin, words), atol=1e-9)
    np.testing.assert_allclose(
        bias_direction(builtin, mixed), bias_direction(builtin, words), atol=1e-6
    )


@given(st.data(), st.integers(2, 3), st.randoms(use_true_random=True))
def test_nor_of_any_list(make_embedding, data, groups, random):
    """Sets of any length, head words in no column or in several, and words listed twice."""
    vocabulary = [*"abcdefghijkl", "good", "bad"]
    embedding = make_embedding(vocabulary, np.random.default_rng(0).normal(size=(14, 8)))

    def some(fewest, most, unique=True):
        letters = st.sampled_from(vocabulary[:12])
        return st.lists(letters, min_size=fewest, max_size=most, unique=unique)

    words = WordList(
        defining_sets=data.draw(st.lists(some(2, 3), min_size=1, max_size=4)),
        roles={head: data.draw(some(1, 4, False)) for head in data.draw(some(groups, groups))},
    )
    np.testing.assert_allclose(
        figures(embedding, shuffled(words, random)), figures(embedding, words), atol=1e-9
    )


@pytest.mark.parametrize("method", METHODS)
def test_nor_does_any_debiasing(builtin, method):
    mixed = swapped(RACE).model_copy(update={"defining_sets": RACE.defining_sets[::-1]})
    first, second = (debias(builtin, w, method, frequent=1000) for w in (RACE, mixed))
    np.testing.assert_allclose(first.matrix(0, 200), second.matrix(0, 200), atol=1e-4)


def test_nor_does_the_probe(builtin):
    fair = debias(builtin, "race")
    first, second = (costs(Task(builtin, w, frequent=1010), fair) for w in (RACE, swapped(RACE)))
    assert first == second


def test_a_head_word_in_no_set_finds_its_column(builtin):
    words = swapped(GENDER).model_copy(update={"rnsa_targets": []})
    named = words.model_copy(update={"rnsa_targets": [*GENDER.rnsa_targets, "hers", "aunt"]})
    values = measure_bias(builtin, words)["value"]
    assert values["weat"] == pytest.approx(1.2789, abs=1e-4)
    assert values["rnsa"] == pytest.approx(measure_bias(builtin, named).at["rnsa", "value"])


def test_rnsa_counts_a_head_word_once(builtin):
    old = ["old", "older", "oldest", "elderly", "pensioner", "grandparent", "senior"]
    targets, positive, negative = (builtin.lookup(words)[1] for words in (old, *vader()))
    right = (targets @ positive.T).mean() - (targets @ negative.T).mean()
    assert right == pytest.approx(0.0023, abs=5e-5)
    assert measure_bias(builtin, "age").at["rnsa", "value"] == pytest.approx(right, abs=1e-6)


def test_a_word_listed_twice_counts_once_in_any_letter_case(builtin):
    twice = GENDER.model_copy(
        update={
            "roles": GENDER.roles | {"woman": [*GENDER.roles["woman"], "nurse", "Maid"]},
            "defining_sets": [*GENDER.defining_sets, ["he", "she"]],
        }
    )
    np.testing.assert_allclose(figures(builtin, twice)[:, 0], figures(builtin, GENDER)[:, 0])


def test_a_saved_gru_keeps_the_vectors_that_it_was_trained_on(builtin, workspace):
    """The race list's lines are not in its columns' order, and double-hard's k-means can tell."""
    recipe = Recipe(kind="gru", bias="race", debias="double-hard", frequent=3000)
    card = Card(name="saved", recipe=recipe, pin=builtin.store.checksum, word_list=RACE)
    doctor = VectorReader(card, workspace).embedding.lookup(["doctor"])[1][0]
    assert doctor[:3] == pytest.approx([-0.018626, 0.025083, 0.025235], abs=1e-5)


OWN = WordList(
    defining_sets=[["cat", "dog"], ["kitten", "puppy"]],
    roles={"cat": ["aloof", "well, quiet"], "dog": ["loyal", "24:7"]},
    targets=["cat", "dog", "pet"],
    neutral=["table"],
    rnsa_targets=["dog", "puppy"],
    keep=["hound"],
)


def edit(words, **boxes):
    return from_boxes(words, to_boxes(words) | boxes)


def test_editing_one_box_changes_nothing_else():
    assert edit(OWN) == OWN
    edited = edit(OWN, defining_sets="cat, dog\n\nkitten; puppy\nfeline\tcanine\n")
    sets = [*OWN.defining_sets, ["feline", "canine"]]
    assert edited == OWN.model_copy(update={"defining_sets": sets})
    assert edit(OWN, roles="dog: 24:7\ncat: aloof\nDog: loud").roles == {
        "dog": ["24:7", "loud"],
        "cat": ["aloof"],
    }


def test_a_word_taken_out_of_the_sets_leaves_the_targets():
    assert edit(OWN, defining_sets="cat, dog").rnsa_targets == ["dog"]
    assert edit(OWN, defining_sets="cat, dog", rnsa_targets="puppy").rnsa_targets == ["puppy"]
    pets = edit(GENDER, defining_sets="cat, dog", roles="cat: aloof\ndog: loyal")
    assert pets.rnsa_targets == []


@pytest.mark.parametrize(("box", "text", "cause"), [
    ("defining_sets", "cat, dog\n\nkitten puppy", "Line 3 of the defining sets is 'kitten puppy'"),
    ("roles", "cat: aloof\ndog, loyal", "Line 2 of the groups is 'dog, loyal'"),
    ("roles", ": aloof\ndog: loyal", "Line 1 of the groups"),
    ("roles", "cat: aloof", "2 or more"),
])  # fmt: skip
def test_a_faulty_line_is_named(box, text, cause):
    with pytest.raises(HatelensError, match=cause):
        edit(OWN, **{box: text})


def test_words_made_of_pieces_are_named_wherever_they_are_measured(builtin, cli, tmp_path):
    words = WordList(
        defining_sets=[["he", "she"]], roles={"he": ["doctor", "qzxwvk"], "she": ["nurze", "🦄"]}
    )
    right = {"missing": ["🦄"], "composed": ["qzxwvk", "nurze"]}
    assert measure_bias(builtin, words, metrics=["mac"]).attrs == right
    (path := tmp_path / "typos.toml").write_text(to_toml(words), "utf-8")
    assert json.loads(cli("bias", "builtin", "--bias", path, "--json").out).items() >= right.items()
    for more in (["bias", "--drivers", "mac"], ["debias", "--out", tmp_path / "fair.bin"]):
        assert "spelling): qzxwvk, nurze" in cli(*more, "builtin", "--bias", path).err


def test_every_method_is_compared_under_one_protocol(builtin, need, monkeypatch):
    need("opinion-lexicon")
    monkeypatch.setattr("core.bias.costs.METHODS", {"hard": METHODS["hard"]})
    row = compare_methods(builtin, frequent=1000, protocol="paper").iloc[0]
    fair = debias(builtin, protocol="paper")
    assert row["rnsa"] == measure_bias(fair, protocol="paper").at["rnsa", "value"]
    assert row["probe"] == costs(Task(builtin, GENDER, frequent=1000), fair)["probe"]
    assert row["probe"] > costs(Task(builtin, GENDER, frequent=1000), debias(builtin))["probe"]
