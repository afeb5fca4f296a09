"""Users' files: kept in memory, and never on disk for longer than it takes to read them."""

import hashlib
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

import core
from core.datasets.dataset import Dataset
from core.datasets.groups import available_groupings
from core.errors import HatelensError
from core.tables.labels import LABEL_THRESHOLD, are_shares, grade, label_columns
from core.tables.reading import SUFFIXES, likely_columns, read_table, text_columns
from pages.widgets import controls
from pages.widgets.frame import escape_markdown, mask_if_on
from pages.widgets.visitors import browser_memory, current_workspace

T = TypeVar("T")


@contextmanager
def on_disk(name: str, content: bytes) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=current_workspace().folder("uploads")) as folder:
        path = Path(folder) / (Path(name).name.replace("\0", "")[-100:].strip(".") or "upload")
        path.write_bytes(content)
        yield path


@dataclass
class Upload:
    name: str
    content: bytes
    table: pd.DataFrame
    checksum: str = ""
    results: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def once(self, what: str, inputs: object, compute: Callable[[], T]) -> T:
        """A result from this file, computed again only when its inputs change."""
        if what not in self.results or self.results[what][0] != inputs:
            self.results[what] = (inputs, compute())
        return self.results[what][1]

    def column(self, label: str, usual: Sequence[str], otherwise: str | None = None) -> str | None:
        """The only column with a usual name, or else the one that the user picks."""
        found = likely_columns(self.table.columns, usual)
        return controls.select(
            label,
            self.table.columns,
            f"{label} {self.checksum}",
            found[0] if len(found) == 1 else None,
            private=True,
            placeholder=otherwise or "Choose one",
            width=200,
        )

    def hate_labels(self, column: str | None) -> list[str]:
        """Nothing is asked of shares, and nothing need be chosen where the labels are plain."""
        if not column or are_shares(self.table[column]):
            return []
        labels = self.table[column].dropna().astype(str).unique()[:50]
        return controls.several(
            "Labels that mean hate",
            [label for label in labels if label.strip()],
            f"hate {self.checksum} {column}",
            private=True,
            placeholder="Choose them" if self.has_open_labels(column) else "Found by their names",
            help="Leave this empty for labels such as 1 and 0, yes and no, or hate and non-hate.",
            width=260,
        )

    def label_threshold(self, column: str | None) -> float | None:
        if not column or not are_shares(self.table[column]):
            return None
        key = f"share {self.checksum} {column}"
        return controls.number(
            "Hate from a share of", 0.01, 1.0, key, LABEL_THRESHOLD, True, step=0.05, width=180
        )

    def lacks_meaning(self, column: str, hate: list[str], threshold: float | None) -> bool:
        """Whether the user has still to say which labels mean hate. If so, this asks."""
        if lacks := not hate and threshold is None and self.has_open_labels(column):
            st.info("To go on, choose under **Labels that mean hate** which of your labels do.")
        return lacks

    def has_open_labels(self, column: str) -> bool:
        """Whether only the user can say which labels mean hate."""
        try:
            grade(self.table[column].astype("string").drop_duplicates())
        except HatelensError:
            return True
        return False


def table_upload(label: str, purpose: str) -> Upload | None:
    """The table last given for this purpose, though the page was left or reloaded since."""
    if file := st.file_uploader(label, SUFFIXES, key=f"upload {purpose}"):
        if st.session_state.get(f"read {purpose}") != file.file_id:
            with on_disk(file.name, content := file.getvalue()) as path:
                table = read_table(path, most_rows=current_workspace().quotas.upload_rows)
            browser_memory()[purpose] = Upload(
                path.name, content, table, hashlib.sha256(content).hexdigest()
            )
            st.session_state[f"read {purpose}"] = file.file_id
    elif purpose in browser_memory():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                f"Using {escape_markdown(mask_if_on(browser_memory()[purpose].name))}",
                width="content",
            )
            st.button(
                "Forget it", on_click=lambda: browser_memory().pop(purpose, None), type="tertiary"
            )
    return browser_memory().get(purpose)


@dataclass(frozen=True)
class Labelled:
    """An upload, with the user's word on which columns and labels are which."""

    upload: Upload
    text_column: str
    label_column: str
    hate_labels: list[str]
    label_threshold: float | None
    positive: str | None = None

    @property
    def choices(self) -> dict[str, Any]:
        return {
            "text_column": self.text_column,
            "label_column": self.label_column,
            "hate_labels": self.hate_labels,
            "label_threshold": self.label_threshold,
        }

    def dataset(self) -> Dataset:
        def load() -> Dataset:
            with on_disk(self.upload.name, self.upload.content) as path:
                return core.load_dataset(
                    path, self.positive, **self.choices, workspace=current_workspace()
                )

        return self.upload.once("dataset", (self.choices, self.positive), load)

    def columns(self) -> list[str]:
        """Those beside the posts and their labels."""
        posts, taken = self.dataset().posts, self.choices.values()
        return [name for name in self.upload.table if name in posts and name not in taken]

    def groupings(self) -> list[str]:
        return list(dict.fromkeys([*available_groupings(self.dataset().posts), *self.columns()]))


def labelled_upload(positive: str | None = None) -> Labelled | None:
    upload = table_upload("A table with a column of posts and a column of labels", "labelled")
    if not upload:
        return None
    with st.container(horizontal=True):
        text, label = (
            upload.column("Text column", text_columns(upload.table)),
            upload.column("Label column", label_columns(upload.table)),
        )
        hate, threshold = upload.hate_labels(label), upload.label_threshold(label)
    if not (text and label):
        st.info("To go on, choose the column of posts and the column of labels.")
        return None
    if upload.lacks_meaning(label, hate, threshold):
        return None
    return Labelled(upload, text, label, hate, threshold, positive)
