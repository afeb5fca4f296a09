"""Classifying a file of any length, a piece at a time, here or on a cluster."""

import hashlib
import json
import pickle
import shutil
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path

import pandas as pd

from ..datasets.export import write_chunks
from ..datasets.tables import stream_table, texts_of
from ..errors import HatelensError
from ..home import checksum, replacing
from ..progress import Progress, silent
from ..workers import executor, portable
from .detector import Detector
from .predictions import Verdicts, judged, with_verdicts
from .store import HUB, load_detector, model_file

AHEAD = 32  # pieces that a cluster works on at once


def classify_file(
    source: Path,
    model: str = "space",
    text_column: str | None = None,
    explain: bool = False,
    scheduler: str | None = None,
    kept: Path | None = None,
    progress: Progress = silent,
) -> Iterator[pd.DataFrame]:
    """`classify`'s table in pieces, in order. Verdicts are saved in `kept`, and taken from it."""
    chunks, total = stream_table(source, text_column)
    pin, done, judged_any = _pin(model), 0, False
    waiting: deque[tuple[pd.DataFrame, Path | None, Verdicts | Future]] = deque()

    def finish() -> pd.DataFrame:
        nonlocal done, judged_any
        chunk, path, result = waiting.popleft()
        verdicts = result.result() if isinstance(result, Future) else result
        judged_any |= bool(verdicts["row"])
        if path:
            with replacing(path) as scratch:
                scratch.write_text(json.dumps(verdicts))
        progress("Classifying", done := done + len(chunk), total)
        return with_verdicts(chunk, text_column, verdicts)

    with ExitStack() as stack:
        pool = stack.enter_context(executor(scheduler)) if scheduler else None
        for chunk in chunks:
            task = (model, pin, texts_of(chunk, text_column), explain)
            path = kept and kept / hashlib.sha256(json.dumps(task).encode()).hexdigest()[:32]
            result: Verdicts | Future | None = _recall(path)
            if result is None:
                result = (
                    pool.submit(portable(*map(pickle.dumps, (_judge, *task))))
                    if pool
                    else _judge(*task)
                )
            waiting.append((chunk, path, result))
            if not pool or len(waiting) > AHEAD:
                yield finish()
        while waiting:
            yield finish()
    if not judged_any:
        raise HatelensError(f"No row of {source.name} has a text. Check --text-column.")


def partial_files(out: Path) -> tuple[Path, Path]:
    """Where an unfinished output is, and the verdicts from which a rerun goes on."""
    return out.with_name(f"{out.stem}.partial{out.suffix}"), out.with_name(f".{out.name}.verdicts")


def write_stream(pieces: Iterator[pd.DataFrame], out: Path) -> None:
    """The file gets its name only when it is whole, so an earlier one is safe until then."""
    partial, kept = partial_files(out)
    first = next(pieces)  # any fault in the input shows here
    out.parent.mkdir(parents=True, exist_ok=True)
    write_chunks(chain([first], pieces), partial)
    partial.replace(out)
    shutil.rmtree(kept, ignore_errors=True)


def _recall(path: Path | None) -> Verdicts | None:
    with suppress(OSError, ValueError):
        return json.loads(path.read_bytes()) if path else None
    return None


def _pin(model: str) -> str:
    return model if model.startswith(HUB) else checksum(model_file(model))


@lru_cache(2)
def _detector(model: str, pin: str) -> Detector:
    if _pin(model) != pin:
        raise HatelensError(f"A worker has another model called {model}. Import this one there.")
    return load_detector(model)


def _judge(model: str, pin: str, texts: list[str], explain: bool) -> Verdicts:
    return judged(_detector(model, pin), texts, explain)
