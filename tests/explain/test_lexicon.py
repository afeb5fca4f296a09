import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

import core
from core.datasets.dataset import load_corpus
from core.detectors.card import Card, Recipe
from core.detectors.protocol import Explanation, pushes
from core.detectors.store import shipped_models
from core.evaluation.results import shipped_result
from core.explain.browsing import opening_word, paired, strongest
from core.explain.concordance import Concordance, score_phrase, search_term
from core.explain.leaning import bias_scores, post_sums
from core.explain.mere_mention import harmless_sentences
from core.explain.topics import topics_of
from core.plots.marking import marked
from core.text.identities import FORMS, groups
from core.text.words import split_words

PUSHES = {"vermin": 3.0, "thanks": -2.0, "muslims": 1.0, "black": 0.5, "people": 0.25, "the": 0.01}
POSTS = [f"{start} {end}" for start in ("The vermin", "Thanks", "Muslims") for end in "abc"]


class Additive:
    """A detector in which each word has one known push."""

    card = Card(name="additive", recipe=Recipe(kind="svm"))

    def __init__(self, **changes):
        self.pushes = PUSHES | changes

    def explain(self, texts):
        posts = [split_words(text) for text in texts]
        shares = [np.array([self.pushes.get(f.lower(), 0.0) for f in post.forms]) for post in posts]
        return [
            Explanation(post.text, s.sum() - 2, -2, post.spans, pushes(s))
            for post, s in zip(posts, shares, strict=True)
        ]

    def predict(self, texts):
        return np.array([e.p_hate for e in self.explain(texts)])


def test_a_word_leans_only_by_a_push_that_is_large_and_sure():
    table = core.lexicon(Additive(once=9.0), [*POSTS, "once", "once", "42!"]).set_index("word")
    assert table["leans"].to_dict() == {
        "vermin": "hate",
        "thanks": "non-hate",
        "muslims": "group",
        **dict.fromkeys(["once", "the", "a", "b", "c"], "neutral"),
    }
    assert list(table.loc["vermin", ["count", "bias_score", "topic"]]) == [3, -3, "animals"]
    assert (table.at["once", "count"], pd.isna(table.at["once", "low"])) == (2, True)


def test_a_name_is_scored_in_harmless_sentences_and_has_no_anchor():
    table = core.lexicon(Additive(the=0.0), [*POSTS, "black people"]).set_index("word")
    assert table["mention"].dropna().to_dict() == pytest.approx(
        {"muslims": expit(1 - 2), "black": expit(0.5 + 0.25 - 2)}
    )
    assert table.attrs["mention_of_nobody"] == pytest.approx(expit(0.25 - 2))
    assert set(table.index[table["anchor"].isna()]) == {"muslims", "black"}
    assert opening_word(table.reset_index()) == "muslims"


@pytest.mark.parametrize(
    ("term", "phrase"), [("jews", "jews"), ("gay", "gay people"), ("immigrant", "an immigrant")]
)
def test_a_name_is_put_in_a_form_that_fits_the_sentence(term, phrase):
    assert f"We talked about {phrase} in class today." in harmless_sentences(term)


@pytest.mark.parametrize("seed", range(5))
def test_the_interval_is_statsmodels_with_errors_clustered_by_post(seed):
    random = np.random.default_rng(seed)
    post = random.integers(0, 12, 30)
    uses = pd.DataFrame(
        {"word": "w", "post": post, "copies": 1 + post % 3, "push": random.normal(post % 2)}
    )
    rows = uses.loc[uses.index.repeat(uses["copies"])]
    fit = sm.OLS(-rows["push"].to_numpy(), np.ones(len(rows))).fit(
        cov_type="cluster", cov_kwds={"groups": rows["post"].to_numpy()}, use_t=True
    )
    ours = bias_scores(post_sums(uses)).loc["w", ["bias_score", "low", "high"]]
    assert list(ours) == pytest.approx([fit.params[0], *fit.conf_int()[0]])


def test_reading_a_corpus_in_pieces_changes_nothing(monkeypatch):
    texts = ["", "!", *POSTS, *POSTS[:2]]
    whole = core.lexicon(Additive(), texts)
    monkeypatch.setattr("core.explain.lexicon.STEP", 2)
    pd.testing.assert_frame_equal(core.lexicon(Additive(), texts), whole)


@pytest.mark.parametrize("texts", [[], [""], ["12", "?!"]])
def test_posts_without_words_are_refused(texts):
    with pytest.raises(core.HatelensError, match="no words"):
        core.lexicon(Additive(), texts)


@pytest.mark.parametrize("name", ["space", "gru"])
def test_the_score_is_the_mean_push_and_fahims_is_kept(shipped, name):
    texts = ["Vermin, all of them!", "vermin in the barn", "Thanks, friend"]
    words = pd.concat(e.words for e in shipped(name).explain(texts))
    means = words[words["word"].str.lower() == "vermin"].mean(numeric_only=True)
    row = core.lexicon(shipped(name), texts).set_index("word").loc["vermin"]
    assert row["bias_score"] == pytest.approx(-means["contribution"])
    assert row["attribution_gap"] == pytest.approx(means["non_hate"] - means["hate"])


def test_a_word_takes_the_topic_of_its_meaning_and_not_of_its_spelling():
    words = ["rats", "killing", "delighted", "spreadsheet", "pigmentless"]
    topics = topics_of(words, core.load_embedding("builtin"))
    assert topics == ["animals", "violence", "kindness", "other", "other"]


def test_two_models_differ_most_where_a_push_changed_most():
    first, second = (core.lexicon(d, POSTS) for d in (Additive(), Additive(muslims=0, thanks=-2.5)))
    changed = paired(first, second, 1).query("abs(change) > 1e-9")
    assert dict(zip(changed["word"], changed["change"], strict=True)) == {
        "muslims": 1,
        "thanks": 0.5,
    }
    assert list(changed["word"]) == ["muslims", "thanks"]
    assert changed["sure"].all()
    assert not paired(first, first, 1)["sure"].any()


@pytest.mark.parametrize(("typed", "found"), [
    ("“Black  People”!", ["Black people", "BLACK PEOPLE", "black people"]),
    ("non-binary", ["non-binary", "Non binary"]),
    ("bin", []),
])  # fmt: skip
def test_search_finds_whole_words_and_phrases_as_they_were_typed(typed, found):
    texts = ["Black people, BLACK PEOPLE", "black, people", "black people", "non-binary Non binary"]
    hits = Concordance(texts).find(search_term(typed), 10)
    assert [hit.post.text[start:end] for hit in hits for start, end in hit.spans] == found


def test_a_phrase_pushes_by_the_sum_of_its_words():
    hits = Concordance(["black people vermin", "thanks, black people"]).find("black people", 10)
    row = score_phrase(Additive(), "black people", hits, 0.1)
    assert list(row[["count", "bias_score", "leans"]]) == [2, -0.75, "group"]


def test_a_marked_post_stays_text():
    assert marked("<b>a&b", [(3, 6)]) == '<p dir="auto">&lt;b&gt;<mark>a&amp;b</mark></p>'


@pytest.mark.parametrize("model", shipped_models())
def test_a_shipped_table_can_be_put_before_a_class(model):
    table = shipped_result("lexicons", model, "vidgen").set_index("word")
    shares = table.loc[table["count"] >= 8, "leans"].value_counts(normalize=True)
    assert 0 < shares["hate"] <= 0.2
    assert shares["neutral"] > 0.5
    assert "hate" not in set(table.loc[["the", "love", "friend", "thank"], "leans"])
    terms = {term.lower() for group in groups() for form in FORMS for term in getattr(group, form)}
    names = table[table.index.isin(terms - {"man"}) & (table["count"] >= 8)]
    assert {"gays", "blacks", "jew"} < set(names.index)
    assert set(names["leans"]) == {"group"}
    assert names["anchor"].isna().all()
    drawn = strongest(table.reset_index(), 100, 8)
    assert set(drawn["leans"]) >= {"hate", "group"}
    assert {"romanians", "brown"}.isdisjoint(drawn.loc[drawn["leans"] == "hate", "word"])


@pytest.mark.parametrize("model", ["space", "ssm"])
def test_shipped_word_scores_are_what_the_model_gives(shipped, need, model):
    corpus, stored = load_corpus(need("vidgen")), shipped_result("lexicons", model, "vidgen")
    assert stored.attrs["data_checksum"] == corpus.checksum
    concordance = Concordance(corpus.texts)
    for word in ("scum", "thank", "refugees"):
        texts = [hit.post.text for hit in concordance.find(word, len(corpus.texts))]
        fresh, old = (
            table.set_index("word").loc[word, ["count", "bias_score", "low", "mention"]]
            for table in (core.lexicon(shipped(model), texts), stored)
        )
        assert list(fresh) == pytest.approx(list(old), abs=0.05, nan_ok=True)
