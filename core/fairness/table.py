"""The predictions table that every audit reads, from any system's file or DataFrame."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..datasets.groups import GROUP_COLUMNS
from ..errors import HatelensError, choose
from ..tables.labels import (
    HATE,
    LABEL_COLUMNS,
    OFFENSIVE,
    are_flags,
    binary,
    grade,
    label_notes,
    plain_cells,
)
from ..tables.reading import TEXT_COLUMNS, find_column, need_column, numbers_of, read_table

MAX_GROUPS, MAX_VARIANTS = 1000, 100


@dataclass(frozen=True)
class Predictions:
    """A row for each verdict, and a membership for each group that a row belongs to."""

    rows: pd.DataFrame  # post, label, p_hate, group, variant, run
    post: np.ndarray  # (rows,) each of these four is a number from 0
    case: np.ndarray  # the post, with any copies of it within one run told apart
    variant: np.ndarray
    run: np.ndarray  # numbered through all the variants
    member: np.ndarray  # (memberships,) the row
    group: np.ndarray  # (memberships,)
    groups: list[str]
    variants: list[str]
    notes: tuple[str, ...] = ()
    paired: bool = False  # whether the variants' runs of one number share a seed

    def errors(self, threshold: float) -> np.ndarray:
        return (self.rows["p_hate"].to_numpy() >= threshold) != self.rows["label"].to_numpy()

    def pairing_runs(self) -> "Predictions":
        return replace(self, run=pd.factorize(self.rows["run"])[0], paired=True)

    def noting(self, *notes: str) -> "Predictions":
        return replace(self, notes=(*self.notes, *notes))


def read_predictions(
    source: str | Path | pd.DataFrame,
    group_column: str | None = None,
    label_column: str | None = None,
    hate_labels: Sequence[str] = (),
    positive: str | None = None,
    label_threshold: float | None = None,
) -> Predictions:
    """It needs `label`, `group`, and `p_hate` or `prediction`; `post`, `variant` and `run` help."""
    table = (
        source if isinstance(source, pd.DataFrame) else read_table(source, label_column or "label")
    )
    table, notes = table.reset_index(drop=True), []
    groups = table[need_column(table, group_column, GROUP_COLUMNS, "group")]
    labels = table[need_column(table, label_column, LABEL_COLUMNS, "label")]
    p_hate = _scores(table, labels, hate_labels, positive)
    if not (scored := p_hate.notna()).any():
        raise HatelensError("No row has a verdict. Fill in p_hate or prediction.")
    if not scored.all():
        notes.append(f"Rows with no verdict, left out: {(~scored).sum():,}.")
    grades = grade(labels[scored], hate_labels, label_threshold)
    if hate_labels or not are_flags(labels):  # 1 and 0, as in our own tables, say it themselves
        notes += label_notes(labels[scored], grades, _positive(grades, positive), label_threshold)
    grades = grades.dropna()
    if positive is None and {HATE, OFFENSIVE} <= set(grades):
        notes.append(
            "Posts labelled offensive count as non-hate; --positive offensive merges them."
        )
    rows = pd.DataFrame(
        {"label": binary(grades, _positive(grades, positive)), "p_hate": p_hate[grades.index]}
    )
    rows["group"] = _text(groups)
    for name in ("variant", "run"):
        rows[name] = _merged(_text(table[c])) if (c := find_column(table, [name])) else ""
    # Without ids, the runs' posts are paired by their text or their order. Pairing posts that
    # differ costs nothing, while missing a pair would overstate the evidence.
    named = find_column(table, TEXT_COLUMNS if not find_column(table, ["post"]) else ["post"])
    rows["post"] = _text(table[named]) if named else ""
    given = bool(find_column(table, ["post"])) and bool((rows["post"] != "").all())
    return _indexed(rows.reset_index(drop=True), given).noting(*notes)


def _scores(
    table: pd.DataFrame, labels: pd.Series, hate_labels: Sequence[str], positive: str | None
) -> pd.Series:
    if column := find_column(table, ["p_hate"]):
        scores = numbers_of(table[column])
        if (wrong := (scores < 0) | (scores > 1)).any():
            raise HatelensError(
                f"Row {wrong.argmax() + 1} has a p_hate of {scores[wrong].iloc[0]:g}. "
                "Give probabilities from 0 to 1."
            )
        return scores
    if not (column := find_column(table, ["prediction"])):
        raise HatelensError("The table needs a column called p_hate, or one called prediction.")
    said = table[column][plain_cells(table[column]) != ""]
    if hate_labels and set(plain_cells(said)) <= set(plain_cells(labels)):  # in the labels' codes
        flagged = plain_cells(said).isin(plain_cells(pd.Series(hate_labels)))
    else:
        grades = grade(said).dropna()
        flagged = binary(grades, _positive(grades, positive))
    return flagged.astype(float).reindex(table.index)


def _positive(grades: pd.Series, wanted: str | None) -> str:
    """Hate alone unless that is absent, or `offensive` is asked for."""
    asked = choose({HATE: HATE, OFFENSIVE: OFFENSIVE}, wanted or HATE, "positive class")
    return asked if HATE in set(grades) else OFFENSIVE


def _text(cells: pd.Series) -> pd.Series:
    return cells.astype("string").fillna("").str.strip()


def _merged(names: pd.Series) -> pd.Series:
    """Names that differ only in letter case or spacing become their commonest spelling."""
    spellings: dict[str, str] = {}
    counts = names.value_counts(sort=False).sort_index().sort_values(ascending=False, kind="stable")
    plain = {name: " ".join(name.split()) for name in counts.index}
    return names.map({n: spellings.setdefault(p.casefold(), p) for n, p in plain.items()})


def _indexed(rows: pd.DataFrame, has_ids: bool) -> Predictions:
    variant, variants = pd.factorize(rows["variant"])
    run = rows.groupby(["variant", "run"]).ngroup().to_numpy()
    same = ["post"] if has_ids else ["post", "label", "group"]
    key = rows.groupby(same).ngroup().to_numpy()
    copy = pd.Series(key).groupby([key, run]).cumcount().to_numpy()
    case = pd.factorize(key * (copy.max() + 1) + copy)[0]
    names = rows["group"].str.split("|").explode().astype("string").str.strip()
    names = _merged(names[names != ""]).reset_index().drop_duplicates()
    groups = sorted(names["group"].unique(), key=str.casefold)
    group = pd.Index(groups).get_indexer(names["group"])
    if not groups:
        raise HatelensError("No post has a group. Fill in the group column, or choose another.")
    if len(groups) > MAX_GROUPS or len(variants) > MAX_VARIANTS:
        raise HatelensError(
            f"There are {len(groups):,} groups and {len(variants):,} variants, and the limits are "
            f"{MAX_GROUPS:,} and {MAX_VARIANTS}. Check that the columns are the right ones."
        )
    post, member = key if has_ids else case, names["index"].to_numpy()
    return Predictions(rows, post, case, variant, run, member, group, groups, list(variants))
