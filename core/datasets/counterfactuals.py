"""The same post about other groups, for training on and for testing with."""

from random import Random

import pandas as pd

from ..text.identities import groups, swap
from ..text.targets import find_names
from ..text.words import split_words


def swapped_texts(text: str, count: int, seed: int = 0) -> list[str]:
    """The text with each of `count` other groups in place of one that it names.

    A group that is named by a slur or a sign is never swapped, since that could change the label.
    The draw depends on the text and the seed alone.
    """
    mentions = find_names(split_words(text))
    fixed = {m.group.name for m in mentions if m.slur or m.form == "signs"}
    named = {m.group.name for m in mentions}
    if not (swappable := sorted(named - fixed)):
        return []
    random = Random(f"{seed} {text}".encode(errors="replace"))
    others = [group for group in groups() if group.name not in named]
    chosen = random.choice(swappable)
    places = [m for m in mentions if m.group.name == chosen]
    return [swap(text, places, group) for group in random.sample(others, min(count, len(others)))]


def swaps_of(texts: pd.Series, count: int, seed: int = 0) -> pd.DataFrame:
    """A row for each text and a column for each swap. A text with none has blanks."""
    rows = [dict(enumerate(swapped_texts(text, count, seed))) for text in texts]
    return pd.DataFrame(rows, texts.index, range(count), dtype=object)
