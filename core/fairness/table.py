"""The predictions table that every audit reads, from any system's file or DataFrame."""

import shlex
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd

from ..datasets.dataset import FRAME
from ..datasets.groups import GROUP_COLUMNS, NAMED, group_cells, groups_named
from ..detectors.card import THRESHOLD
from ..errors import HatelensError, choose
from ..evaluation.predictions import BY, OWN_THRESHOLD, SWAPPED, made_from, probabilities
from ..tables.labels import (
    HATE,
    OFFENSIVE,
    are_flags,
    are_shares,
    binary,
    grade,
    label_columns,
    label_notes,
    plain_cells,
)
from ..tables.reading import (
    TEXT_COLUMNS,
    find_column,
    likely_columns,
    need_column,
    numbers_of,
    read_table,
)
from ..workspace.jobs import command_options
from .flags import positive_class, read_flags

MAX_GROUPS, MAX_VARIANTS = 1000, 100
BASELINES = ("none", "original", "orig", "base", "baseline", "biased")


@dataclass(frozen=True)
class Origin:
    """What some predictions are of."""

    data: str = ""  # a data set's or a file's name
    by: str = ""  # the grouping
    about: str = ""  # a sentence on the posts, with their credit
    command: str = ""  # that audits them


@dataclass(frozen=True)
class Predictions:
    """A row for each verdict, and a membership for each group that a row belongs to."""

    rows: pd.DataFrame  # post, label, p_hate, group, variant, run; and any scores of swapped posts
    post: np.ndarray  # (rows,) each of these four is a number from 0
    case: np.ndarray  # the post, with any copies of it within one run told apart
    variant: np.ndarray
    run: np.ndarray  # numbered through all the variants
    member: np.ndarray  # (memberships,) the row
    group: np.ndarray  # (memberships,)
    groups: list[str]
    variants: list[str]  # the baseline is first
    notes: tuple[str, ...] = ()
    paired: bool = False  # whether the variants' runs of one number share a seed
    origin: Origin = Origin()

    @cached_property
    def model(self) -> np.ndarray:
        """(rows,) a number for each run of each variant, in the order of the variants."""
        return np.unique(self.variant * (self.run.max() + 1) + self.run, return_inverse=True)[1]

    @cached_property
    def models(self) -> list[np.ndarray]:
        """Each of those models' rows."""
        return [np.flatnonzero(self.model == number) for number in range(self.model.max() + 1)]

    @property
    def has_group(self) -> np.ndarray:
        return np.bincount(self.member, minlength=len(self.rows)) > 0

    @property
    def has_own_thresholds(self) -> bool:
        return OWN_THRESHOLD in self.rows

    def thresholds(self, threshold: float | None) -> pd.Series:
        """Each row's. With no threshold given, each model flags at its own."""
        own = self.rows.get(OWN_THRESHOLD, THRESHOLD)
        return pd.Series(own if threshold is None else threshold, self.rows.index)

    def flags(self, threshold: float | None) -> np.ndarray:
        return (self.rows["p_hate"] >= self.thresholds(threshold)).to_numpy()

    def errors(self, threshold: float | None) -> np.ndarray:
        return self.flags(threshold) != self.rows["label"].to_numpy()

    def at_recall(self, recall: float) -> "Predictions":
        """With each model's own threshold the highest at which it catches this share of hate."""
        if not 0 < recall <= 1:
            raise HatelensError(f"The recall is {recall}. Give one above 0, and up to 1.")
        hate, scores = self.rows["label"].to_numpy(bool), self.rows["p_hate"].to_numpy()
        thresholds = np.empty(len(scores))
        for rows in self.models:
            if not hate[rows].any() or np.isin(scores[rows], (0, 1)).all():
                raise HatelensError(
                    "Equal recall needs some hateful posts, and scores in place of plain verdicts."
                )
            ranked = np.sort(scores[rows][hate[rows]])
            thresholds[rows] = ranked[-max(1, ceil(recall * len(ranked) - 1e-9))]
        return replace(self, rows=self.rows.assign(**{OWN_THRESHOLD: thresholds}))

    def baseline_recall(self) -> float:
        """The share of hate that the baseline catches, to the nearest per cent from 1 to 99."""
        hate = (self.variant == 0) & (self.rows["label"].to_numpy() == 1)
        caught = self.flags(None)[hate].sum() / max(1, hate.sum())
        return min(0.99, max(0.01, round(float(caught), 2)))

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
    score_column: str | None = None,
    name: str = FRAME,
) -> Predictions:
    """It needs `label`, `group` or `text`, and scores or verdicts; `post`, `variant`, `run` help.

    `name` is what to call a DataFrame that does not say how it was made.
    """
    table = (
        source if isinstance(source, pd.DataFrame) else read_table(source, label_column or "label")
    )
    table = table.reset_index(drop=True)
    positive = positive and choose({HATE: HATE, OFFENSIVE: OFFENSIVE}, positive, "positive class")
    by, groups = _groups(table, group_column)
    labels = table[need_column(table, label_column, label_columns(table), "label")]
    said, are_scores = _said(table, score_column)
    grades = grade(labels[said.index], hate_labels, label_threshold)
    counted, notes = positive_class(grades, positive), []
    if hate_labels or not are_flags(labels):  # 1 and 0, as in our own tables, say it themselves
        notes += label_notes(labels[said.index], grades, counted, label_threshold)
    grades = grades.dropna()
    if positive is None and {HATE, OFFENSIVE} <= set(grades):
        notes.append(
            "Posts labelled offensive count as non-hate, unless you count them as hate "
            "(--positive offensive)."
        )
    if not are_scores:
        said, note = read_flags(said, labels, grades, hate_labels, positive)
        notes.append(note)
    if unscored := len(table) - len(said):
        notes.insert(0, f"Rows with no verdict, left out: {unscored:,}.")
    # A row with no verdict has its label too, so that it keeps its place among the posts.
    typed = _text(labels)
    meanings = binary(grades, counted).groupby(typed).first()
    rows = pd.DataFrame({"label": typed.map(meanings), "p_hate": said, "group": groups})
    if are_scores and OWN_THRESHOLD in table:
        rows[OWN_THRESHOLD] = numbers_of(table[OWN_THRESHOLD]).fillna(THRESHOLD)
    for swapped in table.filter(regex=rf"^{SWAPPED}\d+$"):
        rows[swapped] = probabilities(table[swapped])
    for key in ("variant", "run"):
        rows[key] = _merged(_text(table[c])) if (c := find_column(table, [key])) else ""
    # Without ids, the runs' posts are paired by their text or their order. Pairing posts that
    # differ costs nothing, while missing a pair would overstate the evidence.
    named = find_column(table, TEXT_COLUMNS if not find_column(table, ["post"]) else ["post"])
    rows["post"] = _text(table[named]) if named else ""
    given = bool(find_column(table, ["post"])) and bool((rows["post"][said.index] != "").all())
    if by == NAMED and not group_column:
        notes.append("The table has no groups, so each post counts for the groups that it names.")
    if isinstance(source, pd.DataFrame) and "command" in source.attrs:  # one of our own
        by = source.attrs.get("by", by) if by == "group" else by.removeprefix(BY)
        command = f"{source.attrs['command']} {shlex.join(['--by', by])}"
        origin = Origin(source.attrs["dataset"], by, made_from(source), command)
        notes += source.attrs["notes"]
    else:
        name = name if isinstance(source, pd.DataFrame) else Path(source).name
        options = command_options(
            predictions=name, by=by, score_column=score_column, label_column=label_column,
            hate_label=hate_labels, label_threshold=label_threshold, positive=positive,
        )  # fmt: skip
        command = shlex.join(["hatelens", "audit", *options])
        origin = Origin(name, by, f"From the {len(table):,} rows of {name}.", command)
    return replace(_indexed(rows, given), notes=tuple(notes), origin=origin)


def _groups(table: pd.DataFrame, wanted: str | None) -> tuple[str, pd.Series]:
    """The grouping's name, and each row's groups. With none, those that its post names."""
    if wanted:
        lacking = wanted.lower() == NAMED and not find_column(table, [wanted])
    else:
        usual = likely_columns(table.columns, GROUP_COLUMNS)
        lacking = not any((_text(table[column]) != "").any() for column in usual)
    if lacking and (text := find_column(table, TEXT_COLUMNS)):
        return NAMED, groups_named(_text(table[text]))
    column = need_column(table, wanted, GROUP_COLUMNS, "group")
    return column, group_cells(table[column])


def _said(table: pd.DataFrame, score_column: str | None) -> tuple[pd.Series, bool]:
    """What the system said of the rows that it judged, and whether those are probabilities."""
    scores, verdicts = find_column(table, ["p_hate"]), find_column(table, ["prediction"])
    if score_column:
        scores = need_column(table, score_column, ["p_hate"], "score")
    if not (column := scores or verdicts):
        raise HatelensError(
            "The table needs a column called p_hate, or one called prediction. Or name the column "
            "of scores (--score-column)."
        )
    said = table[column]
    if are_scores := bool(scores) or are_shares(said):
        said = probabilities(said)
    else:
        said = said[plain_cells(said) != ""]
    if said.empty:
        raise HatelensError("No row has a verdict. Fill in p_hate or prediction.")
    return said, are_scores


def _text(cells: pd.Series) -> pd.Series:
    return cells.astype("string").fillna("").str.strip()


def _merged(names: pd.Series) -> pd.Series:
    """Names that differ only in letter case or spacing become their commonest spelling."""
    spellings: dict[str, str] = {}
    counts = names.value_counts(sort=False).sort_index().sort_values(ascending=False, kind="stable")
    plain = {name: unicodedata.normalize("NFC", " ".join(name.split())) for name in counts.index}
    return names.map({n: spellings.setdefault(p.casefold(), p) for n, p in plain.items()})


def _rank_as_baseline(name: str) -> int:
    return BASELINES.index(name.lower()) if name.lower() in BASELINES else len(BASELINES)


def _indexed(rows: pd.DataFrame, has_ids: bool) -> Predictions:
    key = rows.groupby(["post"] if has_ids else ["post", "label", "group"], dropna=False).ngroup()
    copy = key.groupby([key, rows["variant"], rows["run"]]).cumcount()
    if not (whole := rows["label"].notna() & rows["p_hate"].notna()).any():
        raise HatelensError("No row has both a label and a verdict.")
    case = pd.factorize((key * (copy.max() + 1) + copy)[whole])[0]
    rows = rows[whole].astype({"label": int}).reset_index(drop=True)
    variants = sorted(rows["variant"].unique(), key=_rank_as_baseline)
    variant = pd.Index(variants).get_indexer(rows["variant"])
    run = rows.groupby(["variant", "run"]).ngroup().to_numpy()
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
    post, member = key[whole].to_numpy() if has_ids else case, names["index"].to_numpy()
    return Predictions(rows, post, case, variant, run, member, group, groups, variants)
