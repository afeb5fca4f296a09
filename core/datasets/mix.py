"""`hate-mix`, what the shipped detectors learn from: public sets and contrast examples.

Four columns steer training. `share` is how often a post is drawn in an epoch, on average. `trust`
is the weight of its label as hate or not, and `offensive_trust` as abusive or not; each is 0 where
the set does not settle that question. `guess` says whether a missing rationale may be guessed.
"""

from collections.abc import Callable, Iterable

import pandas as pd
import regex

from ..tables.labels import HATE, NEITHER, OFFENSIVE
from ..tables.reading import read_table
from ..text.identities import find_mentions
from ..text.words import fingerprint, text_key, undressed
from ..workspace.files import ASSETS
from ..workspace.folders import Workspace
from .catalogue import SOURCES, files_on_disk
from .contrasts import draw_contrasts
from .mix_parts import PARTS
from .splits import assign_splits

NAME = "hate-mix"
CONTRASTS = "contrasts"  # the source of the contrast examples
DRAWS = {HATE: 8, OFFENSIVE: 5, NEITHER: 4}  # examples of each template in an epoch
_OFFENSIVE_TRUST = {HATE: 0.3, OFFENSIVE: 1.0, NEITHER: 0.5}
DEV_SUITE = ASSETS / "training" / "dev-suite.csv"
TRAFFIC_SUITE = ASSETS / "training" / "dev-suite-traffic.csv"
DEV_SUITES = (DEV_SUITE, TRAFFIC_SUITE)
STEERING = ("share", "trust", "offensive_trust", "guess", "rationale")
SOFT_LABELS = ("soft_label", "soft_offensive")  # where a model's scores stand in for labels
NEEDS = [*(name for name in PARTS if not SOURCES[name].ask), "hatecheck"]
# Kinds of contrast example that are harmless as to hate, but insult someone, or sometimes do.
_RUDE = ("hostile_individual", "hostile_crowd")
_MAYBE_RUDE = ("counter_reference", "sarcasm_at_bigots", "profanity")


def parts(workspace: Workspace) -> list[str]:
    """The sets in the mix. One that cannot be downloaded joins it once the user has supplied it."""
    return [name for name in PARTS if name in NEEDS or files_on_disk(name, workspace)]


def credit(workspace: Workspace) -> str:
    sets = [f"{SOURCES[name].credit} ({SOURCES[name].licence})" for name in parts(workspace)]
    return f"{', '.join(sets)}, and model-labelled contrast examples"


def suite_texts(read: Callable[[str], pd.DataFrame]) -> pd.Series:
    """HateCheck and the development suites, whose wording stays out of training."""
    return pd.concat([read("hatecheck")["text"], *(read_table(s)["text"] for s in DEV_SUITES)])


def build(
    read: Callable[[str], pd.DataFrame], suites: pd.Series, workspace: Workspace
) -> pd.DataFrame:
    sets = [PARTS[name](assign_splits(read(name))).assign(source=name) for name in parts(workspace)]
    posts = pd.concat([*sets, _contrasts(suites)], ignore_index=True)
    posts["guess"] = posts["source"] != "hatexplain"
    posts = posts[["text", "grade", "split", "source", "group", *STEERING]]

    # Sets copy each other's posts, with or without their handles and links.
    keys = posts["text"].map(lambda text: text_key(undressed(text)))
    rank = posts["split"].map({"train": 0, "validation": 1, "test": 2})
    copied = (rank < rank.groupby(keys).transform("max")) | keys.isin(set(suites.map(text_key)))
    posts = posts[~copied & (keys != "") & (posts["share"] > 0)]

    # Validation posts are as settled and as balanced as an epoch's, since calibration rests on it.
    chance = posts["text"].map(fingerprint) / 2**32
    judged = (posts["trust"] > 0) & ((posts["split"] == "test") | (chance < posts["share"]))
    return posts[(posts["split"] == "train") | judged]


def _contrasts(tests: pd.Series) -> pd.DataFrame:
    """Examples of every template alike, less any that has a test's wording, for any group."""
    drawn = draw_contrasts(each=14, weighted=True)
    drawn = drawn[is_freshly_worded(drawn["text"], tests)]
    sizes = drawn.groupby("template")["text"].transform("size")
    unsettled = drawn["kind"].isin(_MAYBE_RUDE)
    return drawn[["text"]].assign(
        grade=drawn["grade"].mask(drawn["kind"].isin(_RUDE), OFFENSIVE),
        source=CONTRASTS,
        split="train",
        share=(drawn["grade"].map(DRAWS) * drawn["weight"] / sizes).clip(upper=1.5),
        trust=1.0,
        offensive_trust=drawn["grade"].map(_OFFENSIVE_TRUST).mask(unsettled, 0),
    )


def is_freshly_worded(texts: Iterable[str], tests: Iterable[str]) -> list[bool]:
    taken = set().union(*map(_runs, tests))
    return [not taken or taken.isdisjoint(_runs(text)) for text in texts]


def _runs(text: str, length: int = 6) -> set[tuple[str, ...]]:
    """Each run of words, or the whole of a shorter text, with any group's name as one blank."""
    for mention in reversed(find_mentions(text)):
        text = f"{text[: mention.start]}_{text[mention.end :]}"
    words = regex.findall(r"\w+", text.lower())
    return {tuple(words[i : i + length]) for i in range(max(1, len(words) - length + 1))}
