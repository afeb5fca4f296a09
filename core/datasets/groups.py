"""The ways in which a data set's posts can be grouped: by target, by author, or by dialect."""

from collections.abc import Iterable
from functools import cache

import pandas as pd
import regex

from ..errors import HatelensError, listed
from ..files import read_toml
from ..home import ASSETS
from .formats import plain_name
from .tables import find_column

TARGET, DIALECT = "target", "dialect"
GROUP_COLUMNS = ("group", "groups", "target", "targets", "target_group", "target_ident")
_AUTHOR = regex.compile(r"author_.+|gender|sex|race|ethnicity")


@cache
def _targets() -> dict:
    return read_toml(ASSETS / "targets.toml")


def joined(groups: Iterable[str]) -> str:
    return "|".join(sorted({g.strip() for g in groups} - {"", "none", "None", "notgiven"}))


def vidgen_targets(codes: str) -> str:
    names, parts = _targets()["vidgen"], [code.strip().split(".") for code in codes.split(",")]
    named = [names.get(first, "other targets") for first, *_ in parts if first not in _NOBODY]
    return joined(named + ["women"] * any(part[1:] == ["wom"] for part in parts))


_NOBODY = ("", "none", "notgiven", "notargetrecorded")


@cache
def sbic_target(typed: str) -> str:
    patterns, typed = _targets()["sbic"].items(), typed.strip().lower()
    found = (name for name, pattern in patterns if regex.fullmatch(pattern, typed))
    return next(found, "other targets") if typed else ""


def mtc_e_authors(rows: pd.DataFrame) -> dict[str, pd.Series]:
    """MTC-E's codes by name. Its `x` is unknown."""
    return {
        "author_gender": rows["gender"].map({"0": "male", "1": "female"}),
        "author_race": rows["ethnicity"].map({"0": "white", "1": "non-white"}),
    }


def usual_references() -> list[str]:
    """Male and white, under their usual names, in lower case."""
    return [name.lower() for rows in _targets()["traits"].values() for name in rows[0]]


def groupings(posts: pd.DataFrame) -> list[str]:
    """The usual one first. `grouped` also takes the name of any other column."""
    found = [str(column) for column in posts if _AUTHOR.fullmatch(plain_name(column))]
    if "group" in posts:
        found = [TARGET, *found]
        found += [by for t in _targets()["traits"] if any(grouped(posts, by := f"{TARGET}_{t}"))]
    return [*found, DIALECT]


def grouped(posts: pd.DataFrame, by: str) -> pd.Series:
    """Each post's groups, joined by `|`."""
    kind, _, trait = plain_name(by).partition("_")
    if kind == TARGET and "group" in posts and trait in _targets()["traits"]:
        wanted = {name.lower() for row in _targets()["traits"][trait] for name in row}
        return posts["group"].map(
            lambda cell: joined(g for g in cell.split("|") if g.strip().lower() in wanted)
        )
    if column := find_column(posts, ["group" if plain_name(by) == TARGET else by]):
        return posts[column].astype("string").fillna("")
    if kind == DIALECT:
        from .dialect import dialects  # which imports the catalogue, and so this module

        return pd.Series(dialects(posts["text"].tolist()), posts.index)
    raise HatelensError(
        f"These posts cannot be grouped by '{by}'. Name a column, or one of: "
        f"{listed(groupings(posts))}."
    )
