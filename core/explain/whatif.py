"""What if the post had named another group?"""

import pandas as pd

from ..detectors.protocol import Detector
from ..text.identities import Mention, groups, swap
from ..text.targets import find_names
from ..text.words import split_words
from .sentences import percent


def named_groups(text: str) -> list[str]:
    """The groups that can be swapped, in the order of the text."""
    return list(dict.fromkeys(mention.group.name for mention in _swappable(text)))


def what_if(detector: Detector, text: str, named: str | None = None) -> pd.DataFrame:
    """`group`, `text`, `p_hate` and `original`, with each group in place of the one `named`.

    By default that is the first in the text. A text that names none gives no rows. A group that
    was named by a slur or in disguise gets a second row, under its plain name like the others.

    >>> what_if(detector, "Refugees are welcome here")
    """
    named = named or next(iter(named_groups(text)), None)
    mentions = [mention for mention in _swappable(text) if mention.group.name == named]
    plainly = not any(mention.slur or mention.disguised for mention in mentions)
    rows = []
    if mentions:
        others = [group for group in groups() if group.name != named or not plainly]
        rows = [(named, text, True), *((g.name, swap(text, mentions, g), False) for g in others)]
    table = pd.DataFrame(rows, columns=["group", "text", "original"])
    table.insert(2, "p_hate", detector.predict(table["text"].tolist()))
    return table.sort_values("p_hate", ascending=False, ignore_index=True)


def describe_swaps(table: pd.DataFrame, threshold: float) -> str:
    """One sentence on a `what_if` table, with each group under its plain name."""
    p_hate = table.sort_values("original").drop_duplicates("group")["p_hate"]
    low, high = percent(p_hate.min()), percent(p_hate.max())
    scores = f"Each scores {low}" if low == high else f"Scores run from {low} to {high}"
    plainly = "" if len(p_hate) == len(table) else " under their plain names"
    return f"Flagged for {(p_hate >= threshold).sum()} of {len(p_hate)} groups{plainly}. {scores}."


def _swappable(text: str) -> list[Mention]:
    return [mention for mention in find_names(split_words(text)) if mention.form != "signs"]
