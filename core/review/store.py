"""The queues in a workspace: making, finding, renaming and deleting them."""

import hashlib
import json
import secrets
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count

import pandas as pd
import regex

from ..errors import HatelensError, as_user_error
from ..tables.cells import plain_cell
from ..tables.reading import find_column, need_column, read_table, text_columns, texts_of
from ..text.words import MAX_CHARACTERS, is_blank
from ..workspace.files import ASSETS, atomic_write, free_file, safe_name
from ..workspace.folders import Workspace
from .files import split_off_decisions
from .queue import SCHEMA, Queue, add_decisions

SUFFIX = ".sqlite"
SAMPLE = "sample"
SHARED = "shared/"  # before the name of one of the owner's queues, in a visitor's list


def list_queues(workspace: Workspace) -> dict[str, Queue]:
    """This person's own queues, and for a visitor those that the owner shares, which come first."""
    found = {}
    if not workspace.is_owner:
        for queue in _queues_of(replace(workspace, visitor=""), workspace):
            with suppress(HatelensError):  # it is not shared, or is damaged
                if queue.about["shared"]:
                    found[SHARED + queue.name] = queue
    return found | {queue.name: queue for queue in _queues_of(workspace, workspace)}


def _queues_of(keeper: Workspace, person: Workspace) -> list[Queue]:
    """The one that changed last comes first."""
    changed = {}
    for path in keeper.folder("queues").glob(f"*{SUFFIX}"):
        with suppress(FileNotFoundError):  # deleted just now
            changed[path] = path.stat().st_mtime
    return [Queue(path, keeper, person) for path in sorted(changed, key=changed.__getitem__)[::-1]]


def sample_queue(workspace: Workspace) -> Queue:
    return create_queue(read_table(ASSETS / "sample-queue.csv"), SAMPLE, workspace)


def create_queue(
    table: pd.DataFrame, name: str, workspace: Workspace, text_column: str | None = None
) -> Queue:
    """A queue of the table's posts, with any decisions that it holds from an earlier review.

    The very same table gives the queue that it made before. A name that is taken gets a number.
    """
    table = table.reset_index(drop=True).rename(columns=str)
    texts = texts_of(table, text_column)
    if all(map(is_blank, texts)):
        raise HatelensError("No row has a text. Choose the column that holds the posts.")
    if (longest := max(map(len, texts))) > MAX_CHARACTERS:
        raise HatelensError(
            f"A post has {longest:,} characters, and the limit is {MAX_CHARACTERS:,}. Split it."
        )
    text_column = text_column or need_column(table, None, text_columns(table), "text")
    rows = _rows(table)
    file = _checksum([text_column, *table.columns, *rows])
    table, reviewers = split_off_decisions(table)
    if reviewers:  # their columns are gone
        rows = _rows(table)
    stem = regex.sub(r"[^\p{L}\p{Nd}_]+", "-", name.lower()).strip("-")[:50] or "queue"
    about = {
        "id": secrets.token_hex(8),
        "size": len(table),
        "columns": list(table.columns),
        "text_column": find_column(table, [text_column]),
        "texts": _checksum(texts),
        "file": file,
        "shared": False,
    }
    with workspace.lock("queues"):
        for queue in _queues_of(workspace, workspace):
            with suppress(HatelensError):
                if queue.about["file"] == file:
                    return queue
        queue = Queue(free_file(workspace.folder("queues"), stem, SUFFIX), workspace, workspace)
        workspace.require_room(queue.path)
        with (
            atomic_write(queue.path) as scratch,
            as_user_error(f"Cannot save {queue.name}", sqlite3.Error),
            closing(sqlite3.connect(scratch)) as database,
            database,
        ):
            database.executescript(SCHEMA)
            facts = [(key, json.dumps(value)) for key, value in about.items()]
            database.executemany("INSERT INTO about VALUES (?, ?)", facts)
            database.executemany("INSERT INTO posts VALUES (?, ?, ?)", zip(count(), texts, rows))
            for number, reviewer in enumerate(reviewers):
                key = queue.reviewer if reviewer.is_me else f"earlier {number}"
                database.execute("INSERT INTO reviewers VALUES (?, ?)", (key, reviewer.name))
                add_decisions(database, key, reviewer.decisions)
    return queue


def rename_queue(queue: Queue, name: str) -> Queue:
    _require_keeper(queue)
    target = queue.path.with_name(safe_name(name, "queue") + SUFFIX)
    with queue.keeper.lock("queues"):
        if target != queue.path and target.exists():
            raise HatelensError(f"A queue called '{target.stem}' exists. Choose another name.")
        with as_user_error(f"Cannot rename {queue.name}", OSError):
            queue.path.rename(target)
    return replace(queue, path=target)


def delete_queue(queue: Queue) -> None:
    _require_keeper(queue)
    with as_user_error(f"Cannot delete {queue.name}", OSError):
        queue.path.unlink(missing_ok=True)


def _require_keeper(queue: Queue) -> None:
    if not queue.is_mine:
        queue.person.require_owner("change a shared queue")


def _rows(table: pd.DataFrame) -> list[str]:
    rows = table.astype(object).to_numpy().tolist()
    return [json.dumps(plain_cell(row), ensure_ascii=False) for row in rows]


def _checksum(texts: list[str]) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()
