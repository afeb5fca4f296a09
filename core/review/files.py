"""A queue as a table to download, and such a table as decisions again."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..detectors.card import THRESHOLD, Card
from ..errors import HatelensError, listed
from ..evaluation.predictions import OWN_THRESHOLD
from ..tables.cells import plain_name
from ..tables.labels import DECISION, HATE, NEITHER, OFFENSIVE, known_grades, plain_cells
from ..tables.reading import (
    REVIEW_MARK,
    TEXT_COLUMN,
    TEXT_COLUMNS,
    as_numbers,
    find_column,
    likely_columns,
    with_columns,
)
from .agreement import final_decisions, majority
from .queue import CHOICES, Decision, Queue

BY = "decision by "  # and a name: the column of another reviewer's decisions
_DETAILS = {
    "reviewer": "reviewer",
    "time": "decided_at",
    "model": "decided_model",
    "p_hate": REVIEW_MARK,
}
_ADDED = ("p_hate", "prediction", OWN_THRESHOLD, TEXT_COLUMN, *_DETAILS.values())
_CHOICES = {HATE: "hate", OFFENSIVE: "offensive", NEITHER: "fine", "": "unsure"}


@dataclass(frozen=True)
class Reviewer:
    name: str
    decisions: list[Decision]
    is_me: bool = False


def reviewed_table(queue: Queue, p_hate: np.ndarray, card: Card) -> pd.DataFrame:
    """The user's columns, the model's verdict, and every decision that this person may see."""
    table, decisions = queue.table(), queue.decisions()
    added = pd.DataFrame({"p_hate": p_hate})
    verdicts = np.where(p_hate >= card.threshold, "hate", "non-hate")
    added["prediction"] = np.where(np.isnan(p_hate), "", verdicts)
    if card.threshold != THRESHOLD:
        added[OWN_THRESHOLD] = card.threshold
    added[DECISION] = final_decisions(decisions)
    mine = decisions[decisions["mine"]].set_index("post")
    for name, column in _DETAILS.items():
        added[column] = mine[name]
    added["reviewer"] = added["reviewer"].astype(object)
    added.loc[added[DECISION].notna() & added["reviewer"].isna(), "reviewer"] = "the majority"
    for name, theirs in decisions[~decisions["mine"]].groupby("reviewer"):
        added[f"{BY}{name}"] = theirs.set_index("post")["decision"]
    # So that no command has to be told again where the posts are.
    column = queue.about["text_column"]
    if column is None or table[column].map(lambda cell: isinstance(cell, dict)).any():
        added.insert(0, "text", queue.texts(0, len(queue)))  # they were inside objects
    elif likely_columns(table.columns, TEXT_COLUMNS) != [column]:
        added[TEXT_COLUMN] = column
    return with_columns(table, added)


def split_off_decisions(table: pd.DataFrame) -> tuple[pd.DataFrame, list[Reviewer]]:
    """The user's own columns, and the decisions in the rest. Any other table is left whole."""
    column, is_ours = find_column(table, [DECISION]), find_column(table, [REVIEW_MARK]) is not None
    if column is None:
        return table, []
    if not is_ours:  # its column of that name may be about something else
        words = set(plain_cells(table[column])) - {""}
        if not words or not words <= {*CHOICES, "nonhate"}:
            return table, []
        return table.drop(columns=column), [Reviewer("You", _plain(_choices(table[column])), True)]

    columns = [name for name in table if plain_name(name).startswith(plain_name(BY) + "_")]
    theirs = {name[len(BY) :].strip(): _choices(table[name]) for name in columns}
    reviewers = [Reviewer(name, _plain(choices)) for name, choices in theirs.items()]
    details = {name: _cells(table, column) for name, column in _DETAILS.items()}
    choices = _choices(table[column])
    if theirs:  # where it only repeats the others' majority, the decision is nobody's own
        room = majority(pd.concat(theirs.values()).rename_axis("post").reset_index(name="decision"))
        repeated = (choices == room.reindex(choices.index)) & details["time"][choices.index].isna()
        choices = choices[~repeated]
    scores = as_numbers(details["p_hate"]).astype(object).where(lambda p: p.notna(), None)
    mine = [
        Decision(post, choice, details["model"][post], scores[post], details["time"][post])
        for post, choice in choices.items()
    ]
    signed = details["reviewer"][details["time"].notna()].dropna()
    name = next(iter(signed), "You")
    while name.lower() in map(str.lower, theirs):
        name += " (here)"
    reviewers.append(Reviewer(name, mine, is_me=True))
    ours = filter(None, (find_column(table, [name]) for name in _ADDED))
    return table.drop(columns=[column, *columns, *ours]), reviewers


def _choices(cells: pd.Series) -> pd.Series:
    """Each filled cell as one of CHOICES, though it was typed by hand as "Hate" or "ok"."""
    cells = cells[plain_cells(cells) != ""]
    grades = known_grades(cells)
    if grades.isna().any():
        row = grades.index[grades.isna()][0]
        raise HatelensError(
            f"Post {row + 1} has '{listed([cells[row]])}' under {cells.name}. "
            f"Leave it empty, or use one of: {listed(CHOICES)}."
        )
    return grades.map(_CHOICES)


def _plain(choices: pd.Series) -> list[Decision]:
    return [Decision(post, choice, time=None) for post, choice in choices.items()]


def _cells(table: pd.DataFrame, name: str) -> pd.Series:
    """A column as text, with None for an empty cell, and for all of a column that is missing."""
    column = find_column(table, [name])
    cells = table[column] if column else pd.Series("", table.index)
    text = cells.astype("string").fillna("").str.strip()
    return text.astype(object).where(text != "", None)
