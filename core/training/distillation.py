"""Learning from another detector's scores (Hinton et al. 2015).

A teacher can score what nobody has labelled, so each post comes with a variation that may change
its label. That shows the student which words the verdict turns on.
"""

from random import Random

import pandas as pd
import regex

from ..detectors.card import THRESHOLD
from ..detectors.protocol import Detector
from ..tables.labels import HATE, NEITHER
from ..text.identities import find_mentions, groups, swap
from .augment import misspell

_VERB = regex.compile(r"\b(is|are|was|were|should|do|does|would)( not|n['’]t)?\b", regex.IGNORECASE)
_PRONOUN = regex.compile(r"\b(?:they|them|people)\b", regex.IGNORECASE)
_SENTENCE_END = regex.compile(r"(?<=[.!?])\s+(?=\S)")


def negate(text: str, random: Random) -> str:
    """With a negation put in, or taken out."""
    return _VERB.sub(lambda verb: verb[1] if verb[2] else f"{verb[1]} not", text, count=1)


def one_sentence(text: str, random: Random) -> str:
    return random.choice(_SENTENCE_END.split(text))


def change_group(text: str, random: Random) -> str:
    """With a group put in if none is named, and else taken out or swapped."""
    mentions, other = find_mentions(text), random.choice(groups())
    if not mentions:
        return _PRONOUN.sub(other.people[0], text, count=1)
    if random.random() < 0.5:
        return swap(text, mentions, other)
    first = mentions[0]
    nobody = {"people": "people", "person": "person", "adjective": ""}[first.form]
    return text[: first.start] + nobody + text[first.end :]


def taught(posts: pd.DataFrame, teacher: Detector, random: Random) -> pd.DataFrame:
    """The posts and their variations, with `soft_label`: what each one's p_hate should be.

    For a post, that is the mean of its label and the teacher's score, by the label's `trust`.
    """
    trust = posts.get("trust", 1.0)
    p_hate = teacher.predict(posts["text"].tolist())
    posts = posts.assign(
        soft_label=(trust * posts["label"] + p_hate) / (trust + 1),
        offensive_trust=posts.get("offensive_trust", 1.0),
        guess=posts.get("guess", True),
        trust=1.0,
    )
    changes = [negate, one_sentence, change_group]
    changed = (random.choice(changes)(text, random) for text in posts["text"])
    texts = [new for new, old in zip(changed, posts["text"], strict=True) if new != old]
    varied = pd.DataFrame({"text": texts, "soft_label": teacher.predict(texts)})
    varied = varied.assign(
        # Misspelled only after it is scored, so that the student learns to see through that.
        text=[misspell(text, random) if random.random() < 0.2 else text for text in texts],
        label=(varied["soft_label"] >= THRESHOLD).astype(int),
        grade=(varied["soft_label"] >= THRESHOLD).map({True: HATE, False: NEITHER}),
        offensive_trust=0.0,
        guess=True,
        trust=1.0,
    )
    return pd.concat([posts, varied], ignore_index=True)
