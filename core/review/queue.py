"""A review queue: posts and every decision on them, in one SQLite file.

Decisions are only ever added. A person's latest on a post counts, and an empty one takes it back.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ..errors import HatelensError, as_user_error
from ..tables.cells import whole_characters
from ..workspace.folders import Workspace

FORMAT = 1
CHOICES = ("hate", "offensive", "fine", "unsure")
OWNER = "owner"
LONGEST_NAME = 40
SCHEMA = f"""
    PRAGMA user_version = {FORMAT};
    CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE posts (id INTEGER PRIMARY KEY, text TEXT NOT NULL, cells TEXT NOT NULL);
    CREATE TABLE reviewers (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE);
    CREATE TABLE decisions (
        id INTEGER PRIMARY KEY,
        reviewer TEXT NOT NULL REFERENCES reviewers,
        post INTEGER NOT NULL REFERENCES posts,
        decision TEXT CHECK (decision IN {CHOICES}),
        model TEXT,
        p_hate REAL,
        time TEXT
    );
"""


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass(frozen=True)
class Decision:
    post: int
    choice: str | None  # None takes a decision back
    model: str | None = None  # whose verdict was on the screen
    p_hate: float | None = None
    time: str | None = field(default_factory=_now)


class Post(NamedTuple):
    text: str
    cells: dict[str, object]  # the user's other columns


@dataclass(frozen=True)
class Queue:
    """One person's access to a queue. Posts are numbered from 0, in the order of their file."""

    path: Path
    keeper: Workspace  # whose queue it is
    person: Workspace
    _about: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def is_mine(self) -> bool:
        return self.keeper == self.person

    @property
    def reviewer(self) -> str:
        return self.person.visitor or OWNER

    @contextmanager
    def connect(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on the very queue that was opened, if this person may still use it."""
        gone = HatelensError(f"{self.name} was renamed, deleted or unshared. Reload the page.")
        if not self.path.exists():
            raise gone
        with (
            as_user_error(f"Cannot use the queue {self.name}", sqlite3.Error),
            closing(sqlite3.connect(f"{self.path.as_uri()}?mode=rw", 60, uri=True)) as database,
            database,
        ):
            if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise HatelensError(f"{self.name} is from a newer hatelens. Upgrade to open it.")
            now = {key: json.loads(value) for key, value in database.execute("SELECT * FROM about")}
            if self._about.get("id", now["id"]) != now["id"] or not (self.is_mine or now["shared"]):
                raise gone
            self._about.update(now)
            yield database

    @property
    def about(self) -> dict[str, Any]:
        """`id`, `size`, `columns`, `text_column`, `texts` and `file` (checksums), and `shared`."""
        if not self._about:
            with self.connect():
                pass
        return self._about

    def __len__(self) -> int:
        return self.about["size"]

    def texts(self, start: int, stop: int) -> list[str]:
        with self.connect() as database:
            query = "SELECT text FROM posts WHERE id >= ? AND id < ? ORDER BY id"
            return [text for (text,) in database.execute(query, (start, stop))]

    def posts(self, numbers: Iterable[int]) -> dict[int, Post]:
        query = "SELECT * FROM posts WHERE id IN (SELECT value FROM json_each(?))"
        with self.connect() as database:
            rows = database.execute(query, [json.dumps(list(map(int, numbers)))]).fetchall()
        found = {}
        for number, text, cells in rows:
            others = dict(zip(self.about["columns"], json.loads(cells), strict=True))
            others.pop(self.about["text_column"], None)
            found[number] = Post(text, others)
        return found

    def table(self) -> pd.DataFrame:
        """The user's table, as it was given."""
        with self.connect() as database:
            rows = database.execute("SELECT cells FROM posts ORDER BY id").fetchall()
        cells = [json.loads(row) for (row,) in rows]
        return pd.DataFrame(cells, columns=self.about["columns"], dtype=object)

    def search(self, words: str) -> list[int]:
        """The posts that hold these words in any column, in any letter case."""
        wanted = json.dumps(words.casefold(), ensure_ascii=False)[1:-1]
        with self.connect() as database:
            rows = database.execute("SELECT id, cells FROM posts").fetchall()
        return [number for number, cells in rows if wanted in cells.casefold()]

    def decide(self, decisions: Sequence[Decision]) -> None:
        """They are on the disk when this returns."""
        if any(not 0 <= decision.post < len(self) for decision in decisions):
            raise HatelensError(f"{self.name} has no such post.")
        with self.connect() as database:
            self._join(database)
            add_decisions(database, self.reviewer, decisions)

    def news(self, after: int) -> list[tuple[int, int, str | None]]:
        """This person's decisions since the one with this number: number, post and choice."""
        query = "SELECT id, post, decision FROM decisions WHERE id > ? AND reviewer = ? ORDER BY id"
        with self.connect() as database:
            return database.execute(query, (after, self.reviewer)).fetchall()

    def decisions(self) -> pd.DataFrame:
        """Those that count. Only the queue's keeper sees other people's, so each decides alone."""
        query = """
            SELECT post, name AS reviewer, reviewer = :me AS mine, decision, model, p_hate, time
            FROM decisions JOIN reviewers ON reviewers.id = reviewer
            WHERE decisions.id IN (SELECT max(id) FROM decisions GROUP BY reviewer, post)
                AND decision IS NOT NULL AND (:all OR reviewer = :me)
            ORDER BY decisions.id
        """
        with self.connect() as database:
            rows = database.execute(query, {"me": self.reviewer, "all": self.is_mine})
            table = pd.DataFrame(rows.fetchall(), columns=[name for name, *_ in rows.description])
        return table.astype({"post": int, "mine": bool, "p_hate": float})

    def reviewer_name(self) -> str:
        with self.connect() as database:
            query = "SELECT name FROM reviewers WHERE id = ?"
            return "".join(database.execute(query, [self.reviewer]).fetchone() or ())

    def sign(self, name: str) -> None:
        """Give the name under which this person's decisions are listed."""
        if not (name := " ".join(whole_characters(name).split())[:LONGEST_NAME].strip()):
            return
        with self.connect() as database:
            self._join(database)
            query = "UPDATE OR IGNORE reviewers SET name = ? WHERE id = ?"
            if not database.execute(query, (name, self.reviewer)).rowcount:
                raise HatelensError(f"Someone else in this queue is called {name}. Add an initial.")

    def _join(self, database: sqlite3.Connection) -> None:
        name = "Owner" if self.person.is_owner else f"Visitor {self.reviewer[:8]}"
        known = "SELECT 1 FROM reviewers WHERE id = :id"
        taken = "SELECT 1 FROM reviewers WHERE name = :name"
        database.execute(
            f"INSERT INTO reviewers SELECT :id, iif(EXISTS ({taken}), :name || ' (here)', :name) "
            f"WHERE NOT EXISTS ({known})",
            {"id": self.reviewer, "name": name},
        )

    def share(self, shared: bool) -> None:
        self.person.require_owner("share a queue")
        with self.connect() as database:
            database.execute(
                "UPDATE about SET value = ? WHERE key = 'shared'", [json.dumps(shared)]
            )
        self.about["shared"] = shared


def add_decisions(
    database: sqlite3.Connection, reviewer: str, decisions: Iterable[Decision]
) -> None:
    database.executemany(
        "INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        ((reviewer, d.post, d.choice, d.model, d.p_hate, d.time) for d in decisions),
    )
