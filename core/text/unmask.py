"""The text that is meant, where someone edits a text that is shown masked."""

from difflib import SequenceMatcher

import regex

from .mask import mask

_HIDDEN_WORD = regex.compile(r"\b\w•+")
_SHORTEST_STRETCH = 4  # a shorter match with the shown text could be chance


def unmask(edited: str, original: str) -> str:
    """`edited`, with the letters of `original` back in place of the bullets that hid them."""
    shown = mask(original)
    if shown == original or "•" not in edited:
        return edited
    letters = list(edited)
    for source, place, size in SequenceMatcher(None, shown, edited, False).get_matching_blocks():
        if size >= _SHORTEST_STRETCH and regex.search(r"\w", edited[place : place + size]):
            letters[place : place + size] = original[source : source + size]
    # A word that was moved or copied has no stretch of its own.
    hidden = {word[0]: original[slice(*word.span())] for word in _HIDDEN_WORD.finditer(shown)}
    return _HIDDEN_WORD.sub(lambda word: hidden.get(word[0], word[0]), "".join(letters))
