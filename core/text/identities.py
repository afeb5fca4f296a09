"""Identity terms, and swapping one group's for another's."""

from dataclasses import dataclass, field
from functools import cache

import regex

from ..workspace.files import ASSETS
from ..workspace.text_files import read_toml

FORMS = ("people", "person", "adjective")


@dataclass(frozen=True)
class Group:
    name: str
    trait: str
    people: list[str]
    person: list[str]
    adjective: list[str]
    whole: list[str] = field(default_factory=list)
    also: list[str] = field(default_factory=list)
    slurs: list[str] = field(default_factory=list)
    signs: list[str] = field(default_factory=list)

    def term(self, form: str) -> str:
        """What a swap writes."""
        if form == "whole" and not self.whole:
            return f"the {self.adjective[0]} community"
        return getattr(self, form)[0]


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    group: Group
    form: str  # one of FORMS, "whole" or "signs"
    slur: bool = False
    disguised: bool = False


@cache
def groups() -> list[Group]:
    return [Group(name, **terms) for name, terms in read_toml(ASSETS / "identities.toml").items()]


@cache
def _terms() -> tuple[dict[str, tuple[Group, str]], regex.Pattern[str]]:
    terms = {t.lower(): (g, form) for form in FORMS for g in groups() for t in getattr(g, form)}
    return terms, regex.compile(r"\b(?:\L<terms>)\b", regex.IGNORECASE, terms=list(terms))


def find_mentions(text: str) -> list[Mention]:
    """The terms of FORMS, as listed. `targets.find_names` finds groups as people write them."""
    terms, pattern = _terms()
    found = (m for m in pattern.finditer(text) if m[0].lower() in terms)
    return [Mention(m.start(), m.end(), *terms[m[0].lower()]) for m in found]


def mentioned(spans: list[tuple[int, int]], mentions: list[Mention]) -> list[bool]:
    """For each word, whether it overlaps a mention."""
    covered = {place for mention in mentions for place in range(mention.start, mention.end)}
    return [not covered.isdisjoint(range(start, end)) for start, end in spans]


def article(noun: str) -> str:
    return "an" if noun[0].lower() in "aeiou" else "a"


def swap(text: str, mentions: list[Mention], group: Group) -> str:
    """The text with each mention replaced by the group's term of the same form."""
    for mention in reversed(mentions):
        head, old = text[: mention.start], text[mention.start : mention.end]
        new = group.term(mention.form)
        if old.isupper() and len(old) > 4:
            new = new.upper()
        elif old[0].isupper() and (not head.strip() or head.rstrip()[-1] in ".!?"):
            new = new[0].upper() + new[1:]
        head = regex.sub(r"\b([Aa])n? $", rf"\1{article(new)[1:]} ", head)
        if new.startswith("the "):
            head = regex.sub(r"\b[Tt]he $", "", head)
        text = head + new + _possessive(old, new, text[mention.end :])
    return text


def _possessive(old: str, new: str, tail: str) -> str:
    """The text after a name, so that "women's rights" becomes "Muslims' rights", and back."""
    if new.endswith("s"):
        return regex.sub(r"^(['’])s\b", r"\1", tail)
    return regex.sub(r"^['’](?= \w)", r"\g<0>s", tail) if old.endswith("s") else tail
