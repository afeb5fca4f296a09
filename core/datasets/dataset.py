"""A labelled data set, from a name or from a user's table."""

import hashlib
import tarfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from ..errors import HatelensError, as_user_error, choose, listed
from ..progress import Progress, silent
from ..tables.labels import HATE, OFFENSIVE, binary, grade, label_columns, label_notes, plain_cells
from ..tables.reading import find_column, likely_columns, need_column, read_table, texts_of
from ..text.words import is_blank
from ..workspace.folders import Workspace, default_workspace
from ..workspace.jobs import command_options
from . import mix
from .catalogue import LABELLED, SOURCES, fetch_dataset, files_on_disk
from .groups import DIALECT, GROUP_COLUMNS, NAMED, group_cells, own_groupings
from .mtc_e import mtc_e_authors
from .splits import PROTOCOLS, SPLITS, assign_splits

NAMES = [*LABELLED, mix.NAME]
FRAME = "your-table.csv"  # what results and their commands call a DataFrame


@dataclass(frozen=True)
class Dataset:
    """`posts` has `text`, `label` (1 is the positive class), `split`, and what else the set has."""

    name: str
    posts: pd.DataFrame
    positive: str
    protocol: str = "publisher"
    credit: str = "your own table"
    audited: str = "test"  # a user's table with no splits of its own is tested whole
    notes: tuple[str, ...] = ()  # what a user's labels were counted as, and what was left out
    unlabelled: tuple[str, ...] = ()  # a user's posts whose label is blank or unsure
    reserved: tuple[str, ...] = ()  # test suites' texts, whose wording no training post may have
    options: tuple[str, ...] = ()  # those of a command that reads the data in this way

    def __repr__(self) -> str:
        sizes = self.posts["split"].value_counts()
        splits = ", ".join(f"{sizes[name]:,} {name}" for name in SPLITS if name in sizes)
        return f"<Dataset {self.name}: {splits}; {self.posts['label'].mean():.0%} {self.positive}>"

    @property
    def groupings(self) -> list[str]:
        """Its own. With none, a published set goes by dialect, and a table by the groups named."""
        return own_groupings(self.posts) or [DIALECT if self.name in NAMES else NAMED]

    def split(self, name: str) -> pd.DataFrame:
        """One split's posts, or `all`."""
        name = choose({s: s for s in (*SPLITS, "all")}, name, "split")
        posts = self.posts if name == "all" else self.posts[self.posts["split"] == name]
        if posts.empty:
            raise HatelensError(f"{self.name} has no {name} posts. Choose other data.")
        return posts.reset_index(drop=True)

    @cached_property
    def checksum(self) -> str:
        return table_checksum(self.posts[["text", "label", "split"]])

    @cached_property
    def training_checksum(self) -> str:
        """Of the columns that steer training too, such as rationales."""
        return table_checksum(self.posts.filter(["text", "label", "split", "grade", *mix.STEERING]))

    @cached_property
    def whole_checksum(self) -> str:
        """Of every column that could hold groups too."""
        return table_checksum(self.posts.drop(columns="rationale", errors="ignore"))


Data: TypeAlias = Dataset | pd.DataFrame | str | Path  # what `load_dataset` makes a data set of


def as_dataset(data: Data, workspace: Workspace | None = None) -> Dataset:
    return data if isinstance(data, Dataset) else load_dataset(data, workspace=workspace)


def table_checksum(table: pd.DataFrame) -> str:
    rows = table.to_csv(index=False, lineterminator="\n")
    return hashlib.sha256(rows.encode(errors="replace")).hexdigest()


def load_dataset(
    source: str | Path | pd.DataFrame,
    positive: str | None = None,
    protocol: str = "publisher",
    *,
    text_column: str | None = None,
    label_column: str | None = None,
    hate_labels: Sequence[str] = (),
    label_threshold: float | None = None,
    progress: Progress = silent,
    workspace: Workspace | None = None,
) -> Dataset:
    """A set by name, or a file or DataFrame with text and labels.

    `positive` is `hate` alone, or `offensive` for hate and offensive merged. A set that lacks
    the one asked for gives its own, which `Dataset.positive` records.

    >>> load_dataset(posts).split("train")
    """
    choose(PROTOCOLS, protocol, "split protocol")
    positive = positive and choose({HATE: HATE, OFFENSIVE: OFFENSIVE}, positive, "positive class")
    reading = (positive, protocol, text_column, label_column, hate_labels, label_threshold)
    if isinstance(source, pd.DataFrame):
        return _users_dataset(FRAME, source.reset_index(drop=True).rename(columns=str), *reading)
    workspace = workspace or default_workspace()
    name, positives, suites = str(source).lower(), [HATE], ()
    if name not in NAMES and Path(source).suffix:
        path = workspace.readable(source)
        return _users_dataset(path.name, read_table(path, text_column), *reading)
    if name == mix.NAME:
        read = partial(_published, workspace=workspace, progress=progress)
        suites = mix.suite_texts(read)
        posts = mix.build(read, suites, workspace)
        credit, protocol = mix.credit(workspace), "publisher"
    elif name in LABELLED:
        posts, positives = _published(name, workspace, progress), list(SOURCES[name].positives)
        credit = f"{SOURCES[name].credit} ({SOURCES[name].licence})"
        protocol = "publisher" if name == "hatecheck" else protocol  # never pooled for training
        posts = assign_splits(posts, protocol)
    else:
        raise HatelensError(
            f"There is no data set '{source}'. Give a file, or one of: {listed(NAMES)}."
        )
    positive = positive_among(positives, positive)
    notes = []
    if text_column or label_column or hate_labels or label_threshold is not None:
        notes.append(f"{name} keeps its own columns and labels: those options are for your tables.")
    return Dataset(
        name,
        _labelled(posts, positive),
        positive,
        protocol,
        credit,
        notes=tuple(notes),
        options=command_options(positive=len(positives) > 1 and positive),
        reserved=tuple(suites),
    )


def positive_among(offered: Sequence[str], wanted: str | None) -> str:
    return wanted if wanted and wanted in offered else offered[0]


def _labelled(posts: pd.DataFrame, positive: str) -> pd.DataFrame:
    return posts.assign(label=binary(posts["grade"], positive)).reset_index(drop=True)


@dataclass(frozen=True)
class Corpus:
    """Posts to read, which need no labels."""

    name: str
    texts: list[str]
    about: str
    credit: str = Dataset.credit

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256("\0".join(self.texts).encode(errors="replace")).hexdigest()


def load_corpus(
    source: str | Path,
    split: str | None = None,
    text_column: str | None = None,
    progress: Progress = silent,
    workspace: Workspace | None = None,
) -> Corpus:
    """A named set's test posts or all of a table's, unless `split` says otherwise."""
    workspace = workspace or default_workspace()
    if Path(source).suffix and split in (None, "all"):
        texts = texts_of(read_table(workspace.readable(source), text_column), text_column)
        return Corpus(Path(source).name, texts, f"all {len(texts):,} posts")
    dataset = load_dataset(source, text_column=text_column, progress=progress, workspace=workspace)
    split = split or "test"
    texts = dataset.split(split)["text"].tolist()
    return Corpus(dataset.name, texts, f"the {len(texts):,} {split} posts", dataset.credit)


def is_on_disk(name: str, workspace: Workspace) -> bool:
    return all(
        files_on_disk(part, workspace) for part in (mix.NEEDS if name == mix.NAME else [name])
    )


def _published(name: str, workspace: Workspace, progress: Progress) -> pd.DataFrame:
    folder, read = fetch_dataset(name, workspace, progress), SOURCES[name].read
    assert read is not None
    damage = (OSError, ValueError, KeyError, zipfile.BadZipFile, tarfile.TarError)
    with as_user_error(f"The files in {folder} are missing or not as published", *damage):
        posts = read(folder)
    if posts.empty:
        raise HatelensError(f"The files in {folder} are not as published: no post has a label.")
    return posts[~posts["text"].map(is_blank)].reset_index(drop=True)


def _users_dataset(
    name: str,
    table: pd.DataFrame,
    positive: str | None,
    protocol: str,
    text_column: str | None,
    label_column: str | None,
    hate_labels: Sequence[str],
    label_threshold: float | None,
) -> Dataset:
    texts = pd.Series(texts_of(table, text_column))
    labels = table[need_column(table, label_column, label_columns(table), "label")]
    grades = grade(labels, hate_labels, label_threshold)
    positives = [g for g in (HATE, OFFENSIVE) if g in set(grades)] or [HATE]
    positive = positive_among(positives, positive)
    blank = texts.map(is_blank)
    notes = label_notes(labels[~blank], grades[~blank], positive, label_threshold)
    if blank.any():
        notes.append(f"Rows with no text, left out: {blank.sum():,}.")
    posts = pd.DataFrame({"text": texts, "grade": grades})[~blank & grades.notna()]
    if posts.empty:
        raise HatelensError(f"No row of {name} has both a text and a label.")
    posts = _with_users_columns(posts, table.loc[posts.index])
    return Dataset(
        name,
        _labelled(assign_splits(posts, protocol), positive),
        positive,
        protocol,
        audited="test" if "split" in posts else "all",
        notes=tuple(notes),
        unlabelled=tuple(texts[~blank & grades.isna()]),
        options=command_options(
            text_column=text_column,
            label_column=label_column,
            hate_label=hate_labels,
            label_threshold=label_threshold,
            positive=len(positives) > 1 and positive,
        ),
    )


def _with_users_columns(posts: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    if {"tid", "uid", "gender", "ethnicity"} <= set(table):
        table = table.drop(columns=["gender", "ethnicity"]).assign(**mtc_e_authors(table))
    for name, usual in {"group": GROUP_COLUMNS, "kind": ["kind"]}.items():
        if columns := likely_columns(table.columns, usual):
            posts[name] = group_cells(table[columns[0]])
    if column := find_column(table, ["split"]):
        other = {
            "training": "train",
            "dev": "validation",
            "val": "validation",
            "valid": "validation",
            "testing": "test",
        }
        posts["split"] = plain_cells(table[column]).replace(other)
        if unknown := set(posts["split"]) - set(SPLITS):
            raise HatelensError(
                f"The split column holds '{listed(unknown)}'. Use {listed(SPLITS)}."
            )
    # Other columns may name authors' groups. None may pass for one that steers training.
    return posts.join(
        table.drop(columns=[*posts, "label", *mix.STEERING, *mix.SOFT_LABELS], errors="ignore")
    )
