"""A word list as plain text to edit, a box for each field, and back again."""

from collections.abc import Iterator, Mapping

import regex

from ..errors import HatelensError, as_user_error
from .wordlists import WordList

_PLAIN_LISTS = ("targets", "neutral", "rnsa_targets", "keep")


def to_boxes(words: WordList) -> dict[str, str]:
    return {
        "defining_sets": "\n".join(map(", ".join, words.defining_sets)),
        "roles": "\n".join(f"{head}: {', '.join(roles)}" for head, roles in words.roles.items()),
        **{name: ", ".join(getattr(words, name)) for name in _PLAIN_LISTS},
    }


def from_boxes(start: WordList, boxes: Mapping[str, str]) -> WordList:
    """`start`, with the fields whose text was changed read anew.

    A word that was taken out of the sets and the head words also leaves the targets, unless those
    were edited too. Else a list of pets that began as the gender list would measure "she".
    """
    before = to_boxes(start)
    readers = {"defining_sets": _sets, "roles": _groups} | dict.fromkeys(_PLAIN_LISTS, _words)
    changed = {name: readers[name](text) for name, text in boxes.items() if text != before[name]}
    with as_user_error("This list cannot be used", ValueError):
        edited = WordList.model_validate(start.model_dump() | changed)
    gone = _group_words(start) - _group_words(edited)
    return edited.model_copy(
        update={
            name: [word for word in getattr(start, name) if word.lower() not in gone]
            for name in ("targets", "rnsa_targets")
            if name not in changed
        }
    )


def _group_words(words: WordList) -> set[str]:
    return {word.lower() for word in [*words.defining_words, *words.roles]}


def _words(text: str) -> list[str]:
    words = (word.strip() for word in regex.split(r"[,;\t\n，、،]", text))
    return list(filter(None, words))


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(text.splitlines(), 1) if _words(line))


def _sets(text: str) -> list[list[str]]:
    for number, line in _lines(text):
        if len(set(_words(line))) < 2:
            raise HatelensError(
                f"Line {number} of the defining sets is '{line.strip()}', but each set needs two "
                "or more different words, with commas between them."
            )
    return [_words(line) for _, line in _lines(text)]


def _groups(text: str) -> dict[str, list[str]]:
    """Lines with one head word, in any letter case, are one group."""
    groups: dict[str, list[str]] = {}
    for number, line in _lines(text):
        head, *rest = (part.strip() for part in regex.split("[:：]", line, maxsplit=1))
        if len(_words(head)) != 1 or not (roles := _words("".join(rest))):
            raise HatelensError(
                f"Line {number} of the groups is '{line.strip()}', but each group needs a role "
                "word or more, after one head word and a colon."
            )
        head = next((known for known in groups if known.lower() == head.lower()), head)
        groups.setdefault(head, []).extend(roles)
    return groups
