"""Classifying a file of any length, a piece at a time, here or on a cluster."""

import json
import pickle
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import pandas as pd

from ..detectors.kinds import DEFAULT_MODEL
from ..detectors.loading import model_checksum, shared_detector
from ..detectors.protocol import with_threshold
from ..errors import HatelensError
from ..progress import Progress, silent
from ..tables.reading import stream_table, texts_of
from ..tables.writing import write_chunks
from ..text.words import is_blank
from ..workspace.cache import CacheEntry
from ..workspace.folders import Workspace, default_workspace
from ..workspace.workers import executor, portable
from .classifying import with_verdicts
from .verdicts import Record, verdict_records

AHEAD = 32  # pieces that a cluster works on at once


@dataclass(frozen=True)
class Piece:
    rows: pd.DataFrame
    entry: CacheEntry  # where its verdicts are kept, until the whole file is done
    verdicts: list[Record] | Future


def classify_file(
    source: Path,
    workspace: Workspace,
    model: str = DEFAULT_MODEL,
    text_column: str | None = None,
    explain: bool = False,
    threshold: float | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Iterator[pd.DataFrame]:
    """`classify`'s table in pieces, in order. A run that was stopped goes on from its verdicts."""
    chunks, total = stream_table(workspace.readable(source), text_column)
    checksum = model_checksum(model, workspace)

    def start(chunk: pd.DataFrame, pool: Executor | None) -> Piece:
        task = (model, checksum, texts_of(chunk, text_column), explain, threshold)
        entry = workspace.cache.entry("verdicts", *task[1:])
        with suppress(OSError, ValueError):
            return Piece(chunk, entry, json.loads(entry.use().read_bytes()))
        if pool:
            return Piece(chunk, entry, pool.submit(portable(*map(pickle.dumps, (_score, *task)))))
        return Piece(chunk, entry, _keep(entry, _score(*task, workspace)))

    entries, done, has_text = [], 0, False
    with executor(scheduler) if scheduler else nullcontext() as pool:
        for piece in _ahead((start(chunk, pool) for chunk in chunks), AHEAD if pool else 0):
            verdicts = piece.verdicts
            if isinstance(verdicts, Future):
                verdicts = _keep(piece.entry, verdicts.result())
            entries.append(piece.entry)
            has_text = has_text or not all(map(is_blank, texts_of(piece.rows, text_column)))
            progress("Classifying", done := done + len(piece.rows), total)
            yield with_verdicts(piece.rows, text_column, verdicts)
    for entry in entries:  # with `explain`, they hold the posts' words
        entry.discard()
    if not has_text:
        raise HatelensError(
            f"No row of {source.name} has a text. Check the text column (--text-column)."
        )


def partial_file(out: Path) -> Path:
    """Where an output is until it is whole."""
    return out.with_name(f"{out.stem}.partial{out.suffix}")


def write_stream(pieces: Iterator[pd.DataFrame], out: Path) -> None:
    """The file gets its name only when it is whole, so an earlier one is safe until then."""
    partial = partial_file(out)
    first = next(pieces)  # any fault in the input shows here
    out.parent.mkdir(parents=True, exist_ok=True)
    write_chunks(chain([first], pieces), partial)
    partial.replace(out)


def _ahead(pieces: Iterator[Piece], count: int) -> Iterator[Piece]:
    """The same pieces, with `count` more of them started before each is given."""
    waiting: deque[Piece] = deque()
    for piece in pieces:
        waiting.append(piece)
        if len(waiting) > count:
            yield waiting.popleft()
    yield from waiting


def _keep(entry: CacheEntry, verdicts: list[Record]) -> list[Record]:
    with entry.writing() as scratch:
        scratch.write_text(json.dumps(verdicts))
    return verdicts


def _score(
    model: str,
    checksum: str,
    texts: list[str],
    explain: bool,
    threshold: float | None,
    workspace: Workspace | None = None,
) -> list[Record]:
    """A cluster's worker is given no workspace, and uses its own machine's."""
    workspace = workspace or default_workspace()
    if model_checksum(model, workspace) != checksum:
        raise HatelensError(
            f"The model called {model} has changed, or a worker has another by that name."
        )
    detector = with_threshold(shared_detector(model, workspace), threshold)
    return verdict_records(detector, texts, explain)
