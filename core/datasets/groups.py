"""The ways in which a data set's posts can be grouped: by target, author, dialect or name."""

import json
from collections.abc import Iterable
from contextlib import suppress

import pandas as pd
import regex

from ..errors import HatelensError, listed
from ..tables.cells import plain_name
from ..tables.reading import find_column
from ..text.targets import find_targets
from ..text.words import split_words
from ..workspace.folders import Workspace
from .dialect import dialects
from .targets import joined, target_names

TARGET, DIALECT, NAMED = "target", "dialect", "named"
GROUP_COLUMNS = ("group", "groups", "target", "targets", "target_group", "target_ident")
_QUOTED = regex.compile(r"""'([^']*)'|"([^"]*)\"""")
_AUTHOR = regex.compile(r"author_.+|gender|sex|race|ethnicity")


def usual_references() -> list[str]:
    """Male and white, under their usual names, in lower case."""
    return [name.lower() for rows in target_names()["traits"].values() for name in rows[0]]


def group_cells(cells: pd.Series) -> pd.Series:
    """A user's column of groups as text. A list, or the text of one, is joined by `|`."""
    if cells.dtype == object:
        cells = cells.map(lambda cell: _joined(cell) if pd.api.types.is_list_like(cell) else cell)
    text = cells.astype("string").fillna("").str.strip()
    lists = text.str.startswith("[") & text.str.endswith("]")
    return text.mask(lists, text[lists].map(_unlisted)) if lists.any() else text


def _unlisted(cell: str) -> str:
    """A list as JSON, Python or NumPy writes it."""
    with suppress(ValueError, RecursionError):
        return _joined(json.loads(cell))
    quoted = [single or double for single, double in _QUOTED.findall(cell)]
    return _joined(quoted) if quoted else cell


def _joined(groups: Iterable[object]) -> str:
    return "|".join(str(group).strip() for group in groups if group is not None)


def own_groupings(posts: pd.DataFrame) -> list[str]:
    """Those that the posts' own columns give, the usual one first."""
    found = [str(column) for column in posts if _AUTHOR.fullmatch(plain_name(column))]
    if "group" in posts:
        found = [TARGET, *found]
        traits = target_names()["traits"]
        found += [f"{TARGET}_{trait}" for trait in traits if any(_targets_by(posts, trait))]
    return found


def available_groupings(posts: pd.DataFrame) -> list[str]:
    """`grouped` also takes the name of any other column."""
    return [*own_groupings(posts), NAMED, DIALECT]


def grouped(posts: pd.DataFrame, by: str, workspace: Workspace) -> pd.Series:
    """Each post's groups, joined by `|`."""
    kind, _, trait = plain_name(by).partition("_")
    if kind == TARGET and "group" in posts and trait in target_names()["traits"]:
        return _targets_by(posts, trait)
    if column := find_column(posts, ["group" if plain_name(by) == TARGET else by]):
        return group_cells(posts[column])
    if plain_name(by) == NAMED:
        return groups_named(posts["text"])
    if kind == DIALECT:
        return pd.Series(dialects(posts["text"].tolist(), workspace), posts.index)
    raise HatelensError(
        f"These posts cannot be grouped by '{by}'. Name a column, or one of: "
        f"{listed(available_groupings(posts))}."
    )


def groups_named(texts: pd.Series) -> pd.Series:
    """The groups that each text names, joined by `|`."""
    return texts.map({text: "|".join(find_targets(split_words(text))) for text in set(texts)})


def _targets_by(posts: pd.DataFrame, trait: str) -> pd.Series:
    wanted = {name.lower() for row in target_names()["traits"][trait] for name in row}
    return posts["group"].map(
        lambda cell: joined(g for g in cell.split("|") if g.strip().lower() in wanted)
    )
