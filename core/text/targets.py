"""The groups that a post names: by their own names, by slurs, or in a disguised spelling."""

from difflib import get_close_matches
from functools import cache, lru_cache

import regex

from .disguises import common_words, is_real_word
from .identities import FORMS, groups
from .words import Words

_WORD = regex.compile(r"[\w*]+")
_STAND_IN = regex.compile(r"[\d*]")  # for any letter
_LONGEST = 4  # words in a term
# These name nobody, though they begin or end with a term.
_OTHER_SENSES = ("man", "white house", "black friday", "black market", "medium dark skin")


def find_targets(post: Words) -> list[str]:
    """Each group's name once, in the order of the post."""
    words, found = _WORD.findall(post.joined()[0].lower()), []
    place = 0
    while place < len(words):
        group, length = _term_at(words[place : place + _LONGEST])
        if group:
            found.append(group)
        place += length
    return list(dict.fromkeys(found))


def _term_at(words: list[str]) -> tuple[str, int]:
    """The group whose term these words begin with, or "", and how many words that takes."""
    for length in range(len(words), 0, -1):
        if (term := " ".join(words[:length])) in _terms():
            return _terms()[term], length
    pieces = words[:2]
    if (whole := "".join(pieces)) in _terms() and not common_words().issuperset(pieces):
        return _terms()[whole], 2  # "Mus lims"
    return _misspelled(words[0]), 1


@lru_cache(maxsize=1 << 15)
def _misspelled(word: str) -> str:
    if len(word) < 3 or word in common_words():
        return ""
    if 0 < len(_STAND_IN.findall(word)) < len(word) / 2:
        pattern = regex.compile(_STAND_IN.sub(".", word))
        return next((group for term, group in _terms().items() if pattern.fullmatch(term)), "")
    if is_real_word(word):  # "yikes" is no misspelling
        return ""
    near = [term for term in _terms() if term[0] == word[0] and abs(len(term) - len(word)) < 4]
    shuffled = [term for term in near if sorted(term) == sorted(word)]
    close = shuffled or get_close_matches(word, near, n=1, cutoff=0.82)
    return _terms()[close[0]] if close else ""


@cache
def _terms() -> dict[str, str]:
    terms = {
        " ".join(_WORD.findall(term.lower())): group.name
        for group in groups()
        for form in (*FORMS, "also")
        for term in getattr(group, form)
    }
    plurals = {term + "s": name for term, name in terms.items()}
    return plurals | terms | dict.fromkeys([*_OTHER_SENSES, "mans"], "")
