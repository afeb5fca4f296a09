"""Where a word or a phrase stands in a corpus, and a phrase's score."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from ..detectors.protocol import Detector
from ..text.words import Words, split_words
from .leaning import bias_scores, leanings, post_sums
from .mere_mention import group_named

_HYPHENS = frozenset("-‐‑")


@dataclass(frozen=True)
class Hit:
    """A post that holds a term, and each use: the numbers of its words in the post."""

    post: Words
    uses: list[range]

    @property
    def spans(self) -> list[tuple[int, int]]:
        return [(self.post.spans[use[0]][0], self.post.spans[use[-1]][1]) for use in self.uses]


class Concordance:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.rows: dict[str, list[int]] = {}
        for row, text in enumerate(texts):
            for key in set(_keys(split_words(text)).values()):
                self.rows.setdefault(key, []).append(row)

    def find(self, term: str, most: int) -> list[Hit]:
        """The first posts that hold a word or a phrase. A hyphen counts as a space."""
        wanted, hits = list(_keys(split_words(term)).values()), []
        for row in min((self.rows.get(key, []) for key in wanted), key=len, default=[]):
            post = split_words(self.texts[row])
            if uses := _uses(post, wanted):
                hits.append(Hit(post, uses))
            if len(hits) == most:
                break
        return hits


def search_term(typed: str) -> str:
    """What was typed, spelled as the lexicon spells it, without the marks around it."""
    post = split_words(typed)
    words = [i for i, form in enumerate(post.forms) if any(map(str.isalpha, form))]
    if not words:
        return ""
    inner = slice(words[0], words[-1] + 1)
    return Words(typed, post.spans[inner], post.forms[inner]).joined()[0].lower()


def score_phrase(detector: Detector, term: str, hits: list[Hit], margin: float) -> pd.Series:
    """As a lexicon's row. A phrase's push is the sum of its words' pushes."""
    copies = Counter(hit.post.text for hit in hits)
    places = {hit.post.text: hit.uses for hit in hits}
    uses = [
        (term, post, copies[e.text], e.scores[use, 2].sum())
        for post, e in enumerate(detector.explain(list(places)))
        for use in places[e.text]
    ]
    scores = bias_scores(post_sums(pd.DataFrame(uses, columns=["word", "post", "copies", "push"])))
    return scores.assign(leans=leanings(scores, margin, [bool(group_named(term))])).iloc[0]


def _keys(post: Words) -> dict[int, str]:
    return {i: form.lower() for i, form in enumerate(post.forms) if form not in _HYPHENS}


def _uses(post: Words, wanted: list[str]) -> list[range]:
    keyed = _keys(post)
    places, keys = list(keyed), list(keyed.values())
    uses, at = [], 0
    while at < len(keys):
        if keys[at : at + len(wanted)] == wanted:
            uses.append(range(places[at], places[at + len(wanted) - 1] + 1))
            at += len(wanted)
        else:
            at += 1
    return uses
