"""The groups that a post names: by their own names, by slurs, or in a disguised spelling."""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import dropwhile
from typing import NamedTuple

import regex

from ..workspace.files import ASSETS
from ..workspace.text_files import read_toml
from .disguises import common_words, is_real_word
from .identities import FORMS, Group, Mention, groups
from .mask import mask
from .words import Words

_WORD = regex.compile(r"[\w*]+")
_PIECE = regex.compile(r"[\w*]+|[.,;:!?]")  # no name goes on over one of these marks
_STAND_IN = regex.compile(r"[\d*]")  # for any letter
_LONGEST = 4  # words in a term


class Term(NamedTuple):
    group: Group
    form: str
    slur: bool


def find_targets(post: Words) -> list[str]:
    """Each group's name once, in the order of the post."""
    return list(dict.fromkeys(mention.group.name for mention in find_names(post)))


def find_names(post: Words) -> list[Mention]:
    """Each place where the post names a group, with offsets into the text as typed."""
    pieces = list(_pieces(post))
    words, found, place = [word for word, _, _ in pieces], [], 0
    while place < len(words):
        name, length = _term_at(words[place : place + _LONGEST])
        start, end = pieces[place][1], pieces[place + length - 1][2]
        before, after = (
            words[max(0, place - _LONGEST) : place],
            words[place + length : place + length + 1],
        )
        typed, term = post.text[start:end], _terms().get(name)
        if term and _names_people(name, typed, before, "".join(after)):
            form = _form_in_use(term.form, "".join(before[-1:]), "".join(after))
            found.append(Mention(start, end, term.group, form, term.slur, _key(typed) != name))
        place += length
    return found


def _pieces(post: Words) -> Iterator[tuple[str, int, int]]:
    """Each word in lower case, with its start and end. "Women's" is two."""
    for (start, end), form in zip(post.spans, post.forms, strict=True):
        lined_up = len(form) == end - start
        for piece in _PIECE.finditer(form):
            span = (start + piece.start(), start + piece.end()) if lined_up else (start, end)
            yield piece[0].lower(), *span


def _term_at(words: list[str]) -> tuple[str, int]:
    """The term that these words begin with, or "", and how many words that takes."""
    for length in range(len(words), 0, -1):
        if (term := " ".join(words[:length])) in _terms():
            return term, length
    pieces = words[:2]
    if (whole := "".join(pieces)) in _terms() and not common_words().issuperset(pieces):
        return whole, 2  # "Mus lims"
    meant = _misspelled(words[0])
    if meant and pieces[1:] and (longer := f"{meant} {pieces[1]}") in _terms():
        return longer, 2  # "blakc people"
    return meant, 1


def _names_people(name: str, typed: str, before: list[str], after: str) -> bool:
    """False for a term in another sense: the White House, Chinese food."""
    senses = _senses()
    if name in senses["capitalised"]:
        return typed[0].isupper()
    following = {after, after.removesuffix("s")}
    if name not in senses["ambiguous"]:
        term = _terms()[name]
        return not (term and term.form == "adjective" and following & senses["things"])
    if following & senses["people"] or _terms().get(after) or mask(after) != after:
        return True
    subject = next(dropwhile(senses["links"].__contains__, reversed(before)), "")
    is_predicate = not after.isalpha() or after in senses["after_noun"]
    return is_predicate and (subject in senses["subjects"] or subject in senses["people"])


def _form_in_use(form: str, before: str, after: str) -> str:
    """An adjective can be a noun: "she is a Muslim", "the disabled are"."""
    if form != "adjective":
        return form
    if before in ("a", "an") and (not after.isalpha() or after in _senses()["after_noun"]):
        return "person"
    return "people" if after in ("are", "were") else form


@lru_cache(maxsize=1 << 15)
def _misspelled(word: str) -> str:
    if len(word) < 3 or word in common_words():
        return ""
    if 0 < len(_STAND_IN.findall(word)) < len(word) / 2:
        pattern = regex.compile(_STAND_IN.sub(".", word))
        return next((term for term in _terms() if pattern.fullmatch(term)), "")
    if is_real_word(word):  # "yikes" is no misspelling
        return ""
    near = [term for term in _terms() if term[0] == word[0] and abs(len(term) - len(word)) < 4]
    shuffled = [term for term in near if sorted(term) == sorted(word)]
    plain = [name for name in near if (term := _terms()[name]) and not term.slur]
    close = (
        shuffled
        or get_close_matches(word, near, n=1, cutoff=0.9)  # it is worse to see a slur wrongly
        or get_close_matches(word, plain, n=1, cutoff=0.82)
    )
    return close[0] if close else ""


def _key(term: str) -> str:
    return " ".join(_WORD.findall(term.lower()))


@cache
def _senses() -> dict[str, frozenset[str]]:
    lists = read_toml(ASSETS / "senses.toml")
    return {
        name: frozenset(words.split() if isinstance(words, str) else words)
        for name, words in lists.items()
    }


@cache
def _terms() -> dict[str, Term | None]:
    """None for what looks like a term, and names nobody."""
    terms = {
        _key(term): Term(group, _form(listed, term), listed == "slurs")
        for group in groups()
        for listed in (*FORMS, "whole", "also", "slurs", "signs")
        for term in getattr(group, listed)
    }
    plurals = {
        name + "s": term if term.form == "signs" else term._replace(form="people")
        for name, term in terms.items()
    }
    return {**plurals, **terms, **dict.fromkeys(_senses()["nobody"])}


def _form(listed: str, term: str) -> str:
    """Other names and slurs are not listed by form, so their endings tell."""
    if listed not in ("also", "slurs"):
        return listed
    if term.endswith(("s", "men")):
        return "people"
    is_adjective = term.endswith("ed") or (listed == "also" and not term.endswith("woman"))
    return "adjective" if is_adjective else "person"
