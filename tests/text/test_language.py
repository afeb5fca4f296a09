import pandas as pd
import pytest

from core import load_dataset
from core.text import language
from core.text.words import split_words
from core.workspace.files import ROOT


def english(text):
    return language.is_english(split_words(text))


def test_other_languages_are_set_aside():
    posts = pd.read_csv(ROOT / "benchmarks" / "other-languages.csv")
    assert posts["text"].map(english).mean() <= 0.05


def test_tweets_in_dialect_are_english(need):
    assert load_dataset(need("davidson")).split("validation")["text"].map(english).mean() >= 0.995


@pytest.mark.parametrize(
    "text",
    ["ok", "lmaooo bruh u finna b late fr", "ɪ ᴅᴇsᴘɪsᴇ ʀᴇғᴜɢᴇᴇs", "gо hоmе", "🐒🐒", "I love 寿司"],
)
def test_slang_disguises_and_short_posts_are_english(text):
    assert english(text)


def test_plain_english_never_waits_for_the_language_model(monkeypatch):
    monkeypatch.setattr(language, "_identifier", None)
    assert english("Honestly, I don't think they're going to fix the printer 😂")
