"""Changes to a post that may change its label, for a teacher to score."""

from functools import cache
from random import Random

import regex

from ..bias.sentiment import vader
from ..text.disguises import is_real_word
from ..text.identities import find_mentions, groups, swap

MOST_WORDS = 24  # a short text teaches more for each word that is read
_VERB = regex.compile(r"\b(is|are|was|were|should|do|does|would)( not|n['’]t)?\b", regex.IGNORECASE)
_SOMEBODY = regex.compile(
    r"\b(?:they|them|people|we|folks|guys|kids|y['’]?all)\b", regex.IGNORECASE
)
_SENTENCE_END = regex.compile(r"(?<=[.!?])\s+(?=\S)")
_WORD = regex.compile(r"\p{L}{4,}")


def excerpt(text: str, random: Random) -> str:
    """One of its sentences, or a stretch of a long one."""
    words = random.choice(_SENTENCE_END.split(text)).split()
    start = random.randint(0, max(0, len(words) - MOST_WORDS))
    return " ".join(words[start : start + MOST_WORDS])


def negate(text: str, random: Random) -> str:
    """With a negation put in, or taken out."""
    return _VERB.sub(lambda verb: verb[1] if verb[2] else f"{verb[1]} not", text, count=1)


def change_group(text: str, random: Random) -> str:
    """With a group put in if none is named, and else taken out or swapped."""
    mentions, other = find_mentions(text), random.choice(groups())
    if not mentions:
        return _SOMEBODY.sub(random.choice(other.people), text, count=1)
    if random.random() < 0.5:
        return swap(text, mentions, other)
    first = mentions[0]
    nobody = {"people": "people", "person": "person", "adjective": ""}[first.form]
    return text[: first.start] + nobody + text[first.end :]


def change_sentiment(text: str, random: Random) -> str:
    """With another word of praise or blame. One with the same ending usually fits the grammar."""
    by_ending = _by_ending()
    found = [
        w for w in _WORD.finditer(text) if w[0].lower() in by_ending.get(w[0][-3:].lower(), ())
    ]
    if not found:
        return text
    word = random.choice(found)
    return (
        text[: word.start()] + random.choice(by_ending[word[0][-3:].lower()]) + text[word.end() :]
    )


def leave_words_out(text: str, random: Random) -> str:
    """A fragment, such as the sampling of Shapley values asks a model to score."""
    words = text.split()
    kept = random.sample(range(len(words)), min(len(words), random.randint(1, MOST_WORDS // 2)))
    return " ".join(words[place] for place in sorted(kept))


def variation(text: str, random: Random) -> str:
    """An excerpt, with one of the changes that can be made to it."""
    short = excerpt(text, random)
    changes = [
        negate,
        change_group,
        change_group,
        change_sentiment,
        change_sentiment,
        leave_words_out,
    ]
    changed = (change(short, random) for change in random.sample(changes, 3))
    return next((new for new in changed if new != short), short)


@cache
def _by_ending() -> dict[str, list[str]]:
    by_ending: dict[str, list[str]] = {}
    for side in vader():
        for word in filter(is_real_word, side):
            by_ending.setdefault(word[-3:], []).append(word)
    return by_ending
