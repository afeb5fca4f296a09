"""Whether a post is in English. Slang, dialect and a word or two of anything count as English."""

from functools import cache
from typing import TYPE_CHECKING

import regex

from .disguises import common_words
from .words import Words

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

UNFAMILIAR = 0.25  # the share of unknown words from which the language model is asked
ODDS = 4  # how much likelier than English another language must be
# Widely written in Latin letters. Among all its languages, the model finds one for any slang.
_LANGUAGES = [
    "ca", "cs", "da", "de", "es", "fi", "fr", "hr", "hu", "id", "it", "nl", "no", "pl", "pt", "ro",
    "sk", "sq", "sv", "sw", "tl", "tr", "vi",
]  # fmt: skip
_ENGLISH = ["en", "pcm"]  # Nigerian Pidgin is where it files much English dialect
_SLANG = {
    "af", "ain't", "aint", "bitches", "bout", "bruh", "cunt", "da", "dat", "dem", "dis", "dont",
    "dumbass", "fag", "faggot", "finna", "fr", "fuq", "gon", "haha", "ho", "hoe", "hoes", "idk",
    "im", "ima", "lil", "lmao", "lmfao", "lol", "n", "nah", "nigga", "niggas", "omg", "pussy", "r",
    "rn", "rt", "smh", "stfu", "tbh", "tho", "tryna", "u", "ur", "wtf", "y'all", "ya", "yall",
    "yea", "yo",
}  # fmt: skip
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}']*")
_OTHER_SCRIPT = regex.compile(r"[\p{L}--[\p{Latin}\p{Common}]]", regex.V1)
_CONTRACTION = regex.compile(r"(?:n't|'s|'re|'ll|'ve|'d|'m)$")


def is_english(post: Words) -> bool:
    typed = (post.text[start:end] for start, end in post.spans)
    # An emoji's form is its English name, which says nothing of the post.
    forms = [form for form, word in zip(post.forms, typed, strict=True) if _has_letter(word)]
    words = _WORD.findall(" ".join(forms).lower())
    unknown = [word for word in words if not _is_familiar(word)]
    if len(unknown) < UNFAMILIAR * len(words):
        return True
    other_script = sum(len(word) for word in unknown if _OTHER_SCRIPT.search(word))
    if other_script > max(1, sum(map(len, words)) / 2):
        return False
    if len(unknown) < 2 or len(words) < 3:
        return True
    ranked = dict(_identifier().rank(" ".join(words)))
    return max(ranked[code] for code in _LANGUAGES) < ODDS * sum(ranked[code] for code in _ENGLISH)


def language_of(post: Words) -> str:
    """The likeliest language of a post that is not English, as an ISO 639 code."""
    import py3langid

    return next(code for code, _ in py3langid.rank(post.text.lower()) if code not in _ENGLISH)


def _has_letter(typed: str) -> bool:
    return typed.isalpha() or (typed[0] != "&" and any(map(str.isalpha, typed)))


def _is_familiar(word: str) -> bool:
    known = common_words()
    return word in known or word in _SLANG or _CONTRACTION.sub("", word) in known


@cache
def _identifier() -> "LanguageIdentifier":
    """It takes most of a second to load, which is why familiar posts never ask it."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_ENGLISH + _LANGUAGES)
    return identifier
