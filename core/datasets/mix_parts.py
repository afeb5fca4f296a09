"""What each public set can teach in `hate-mix`. The columns are described in mix.py."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..tables.labels import HATE, NEITHER, OFFENSIVE
from ..text.mask import mask

# The kinds of sexism that attack women as a group. The others may be aimed at one person.
_EDOS_HATE = ("1.1", "1.2", "2.1", "2.3", "3.2", "4.2")
_UNPROTECTED = {"", "other targets", "victims of violence", "political groups", "feminists"}


def _by_grade(posts: pd.DataFrame, hate: float, offensive: float, neither: float) -> pd.Series:
    return posts["grade"].map({HATE: hate, OFFENSIVE: offensive, NEITHER: neither})


def _hate_only(share: float) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """For a set whose non-hate posts may be abusive all the same."""
    return lambda posts: posts.assign(
        share=share, trust=1.0, offensive_trust=_by_grade(posts, 0.2, 0, 0)
    )


def _hatexplain(posts: pd.DataFrame) -> pd.DataFrame:
    """Its "offensive" holds much that other sets call hate, so that label is no guide to hate."""
    # Some copies have rationales for validation posts only, so those are trained on.
    moved = (posts["split"] == "validation") & (np.arange(len(posts)) % 8 > 0)
    return posts.assign(
        split=posts["split"].mask(moved, "train"),
        share=np.where(moved & posts["rationale"].notna(), 3.0, 0.3),
        trust=_by_grade(posts, 1, 0, 1),
        offensive_trust=_by_grade(posts, 0.5, 0.5, 0.2),
    )


def _gab(posts: pd.DataFrame) -> pd.DataFrame:
    """Its "vulgar" is mostly slurs, and its "neither" holds plain insults."""
    return posts.assign(
        share=_by_grade(posts, 1, 1, 0.5),
        trust=_by_grade(posts, 0.7, 0.5, 0.7),
        offensive_trust=_by_grade(posts, 1, 1, 0.2),
    )


def _edos(posts: pd.DataFrame) -> pd.DataFrame:
    """A post that is not sexist may still be hate of another kind."""
    personal = (posts["grade"] == HATE) & ~posts["kind"].str.startswith(_EDOS_HATE)
    posts = posts.assign(grade=posts["grade"].mask(personal, OFFENSIVE))
    return posts.assign(
        share=_by_grade(posts, 1, 0.7, 0.35),
        trust=_by_grade(posts, 0.7, 0, 0.3),
        offensive_trust=_by_grade(posts, 0.5, 1, 0),
    )


def _davidson(posts: pd.DataFrame) -> pd.DataFrame:
    """A post that only a minority called hate is left open."""
    disputed = (posts["grade"] != HATE) & (posts["hate_votes"] > 0)
    return posts.assign(
        share=_by_grade(posts, 1.5, 0.4, 0.8),
        trust=_by_grade(posts, 0.5, 0.7, 0.7).mask(disputed, 0),
        offensive_trust=_by_grade(posts, 1, 0.7, 1),
    )


def _sbic(posts: pd.DataFrame) -> pd.DataFrame:
    """An offensive post about a protected group is mostly hate. Stormfront's posts stay out."""
    targeted = posts["group"].map(lambda cell: bool(set(cell.split("|")) - _UNPROTECTED))
    posts = posts.assign(grade=posts["grade"].mask(targeted & (posts["grade"] == OFFENSIVE), HATE))
    return posts.assign(
        share=np.where(posts["origin"] == "Stormfront", 0, 1.0),
        trust=_by_grade(posts, 0.4, 0, 1),
        offensive_trust=1.5,
    )


def _goemotions(posts: pd.DataFrame) -> pd.DataFrame:
    """A masked religion would leave a post about nobody, and swearing may or may not be abuse."""
    unsettled = posts["hostile"] | (posts["text"].map(mask) != posts["text"])
    return posts.assign(
        share=np.where(posts["text"].str.contains("[RELIGION]", regex=False), 0, 0.25),
        trust=0.7,
        offensive_trust=np.where(unsettled, 0, 0.5),
    )


PARTS = {
    "vidgen": _hate_only(share=1.0),
    "measuring-hate-speech": _hate_only(share=0.3),
    "hatexplain": _hatexplain,
    "hatemoji": _hate_only(share=1.0),
    "gab": _gab,
    "edos": _edos,
    "davidson": _davidson,
    "sbic": _sbic,
    "goemotions": _goemotions,
}
