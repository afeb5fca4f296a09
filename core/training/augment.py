"""Changes to a training post that leave its label as it is."""

from collections.abc import Callable
from functools import cache
from random import Random

import numpy as np
import pandas as pd
import regex

from ..bias.sentiment import vader
from ..tables.labels import NEITHER
from ..text.identities import find_mentions, groups, swap

_LONG_WORD = regex.compile(r"\b\p{L}{4,}\b")
_PUNCTUATION = regex.compile(r"[.,;!?]+(?=\s|$)|(?<=\w)['’](?=\w)")
_EMOJI = list("😂🤣😭😅🙄🤔👀💯🔥🙏😊😉😩😤👍👏🤷💀😳😎✨")
_HASHTAGS = [
    "#truth", "#facts", "#news", "#JustSaying", "#mood", "#politics", "#Monday", "#RealTalk",
    "#life", "#UK",
]  # fmt: skip
_LOOKALIKES = str.maketrans("aeios", "43105")
_MISSPELLINGS: list[Callable[[str, int], str]] = [
    lambda word, i: word[:i] + word[i + 1 :],
    lambda word, i: word[:i] + word[i + 1] + word[i] + word[i + 2 :],
    lambda word, i: word[:i] + word[i] + word[i:],
    lambda word, i: word[:i] + "*" + word[i + 1 :],
    lambda word, i: word[:i] + " " + word[i:],
    lambda word, i: word[: i - 1] + word[i - 1 :].translate(_LOOKALIKES),
    lambda word, i: " ".join(word),
]


def misspell(text: str, random: Random) -> str:
    words = list(_LONG_WORD.finditer(text))
    if not words:
        return text
    # People disguise the words that would give them away.
    names = [range(mention.start, mention.end) for mention in find_mentions(text)]
    telling = [
        w[0].lower() in _sentiment_words() or any(w.start() in name for name in names)
        for w in words
    ]
    word = random.choices(words, [4 if tells else 1 for tells in telling])[0]
    head, tail = text[: word.start()], text[word.end() :]
    if random.random() < 0.15:
        return head.rstrip() + word[0] + tail
    return head + random.choice(_MISSPELLINGS)(word[0], random.randint(1, len(word[0]) - 2)) + tail


@cache
def _sentiment_words() -> frozenset[str]:
    return frozenset().union(*vader())


def decorate(text: str, random: Random) -> str:
    """With an emoji or a hashtag that says nothing, which only some of the sets have."""
    extras = random.sample(random.choice([_EMOJI, _HASHTAGS]), random.randint(1, 2))
    return " ".join([*extras, text] if random.random() < 0.2 else [text, *extras])


def swap_group(text: str, random: Random) -> str:
    """Another group for the one named. Only plural nouns: "black" and "man" have other senses."""
    mentions = find_mentions(text)
    if len({m.group.name for m in mentions}) != 1 or any(m.form != "people" for m in mentions):
        return text
    if mentions[0].group.name in ("men", "women"):  # these are often just who a post is about
        return text
    others = [group for group in groups() if group.name not in ("men", "women")]
    return swap(text, mentions, random.choice(others))


def augment(posts: pd.DataFrame, seed: int) -> list[str]:
    """The posts' texts, some of them changed. Those with a rationale keep their words."""
    random = Random(seed)
    harmless = (posts["grade"] == NEITHER) & (posts["offensive_trust"] > 0)
    short = posts["text"][harmless & (posts["text"].str.len() < 160)].tolist()

    def vary(text: str) -> str:
        if random.random() < 0.25:
            text = swap_group(text, random)
        if random.random() < (0.35 if len(text) < 100 else 0.15):
            text = misspell(text, random)
        if random.random() < 0.4:  # sets differ in their final stops, which must tell nothing
            text = text.rstrip(". ") + ("" if text.endswith(".") or not text[-1].isalnum() else ".")
        if random.random() < 0.1:  # HateXplain has no punctuation at all
            text = _PUNCTUATION.sub("", text) or text
        if random.random() < 0.08:
            text = decorate(text, random)
        # Harmless company, so that one hateful sentence is enough and length alone is not.
        if short and len(text) < 100 and random.random() < 0.06:
            parts = [text, *random.choices(short, k=random.randint(1, 5))]
            text = " ".join(random.sample(parts, len(parts)))
        return text

    marked = posts["rationale"].notna() if "rationale" in posts else [False] * len(posts)
    return [text if keep else vary(text) for text, keep in zip(posts["text"], marked, strict=True)]


def draw(posts: pd.DataFrame, seed: int, epoch: int = 0) -> pd.DataFrame:
    """One epoch's posts: each as often as its `share` says, on average, and augmented."""
    chance = np.random.default_rng([seed, epoch]).random(len(posts))
    drawn = posts.loc[posts.index.repeat((posts["share"] + chance).astype(int))]
    return drawn.assign(text=augment(drawn, 1000 * seed + epoch))
