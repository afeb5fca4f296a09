"""Slurs and profanity, hidden for display. A mask keeps a text's length, so offsets still hold."""

from functools import cache, lru_cache
from importlib.resources import files

import regex

from ..workspace.files import ASSETS
from .disguises import normalise

_WORD = regex.compile(r"\w(?:[\w\p{Cf}]|[@$!*]+(?=\w))*")


@cache
def _rude() -> frozenset[str]:
    """better-profanity's list, less its everyday words and plus the slurs that it lacks."""
    general = (files("better_profanity") / "profanity_wordlist.txt").read_text("utf-8")
    changes = (ASSETS / "mask.txt").read_text("utf-8").splitlines()
    words = [word for line in changes if not line.startswith("#") for word in line.split()]
    spared = {word[1:] for word in words if word[0] == "-"}
    return frozenset({*general.lower().splitlines(), *words} - spared)


def mask(text: str) -> str:
    return _WORD.sub(lambda match: _hidden(match[0]), text)


@lru_cache(1 << 15)
def _hidden(word: str) -> str:
    form = normalise(word).lower()
    stems = {word.lower(), form, form.removesuffix("s"), form.removesuffix("z")}
    rude = stems & _rude() or regex.search("fuck|nigg[aeu]|faggot|bitch", form)
    return word[0] + "•" * (len(word) - 1) if rude else word
