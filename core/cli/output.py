"""Results to standard output, and progress to standard error."""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import NoneType
from typing import TYPE_CHECKING, Any

from ..errors import HatelensError
from ..progress import Progress

if TYPE_CHECKING:
    import pandas as pd


def write_unicode() -> None:
    """UTF-8 into files and pipes, where Windows would use a code page that lacks − and λ."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def show_json(result: object) -> None:
    print(json.dumps(result, allow_nan=False))


def show_table(table: "pd.DataFrame", as_json: bool = False) -> None:
    if as_json:
        from ..tables.writing import to_json_lines

        sys.stdout.buffer.write(to_json_lines(table))
        sys.stdout.buffer.flush()
    else:
        from ..tables.p_values import with_readable_p

        table = with_readable_p(table)
        cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
        _print_rows(list(table.columns), cells)


def show_records(records: list[dict[str, Any]], as_json: bool = False) -> None:
    """As `show_table` does, without the wait for pandas."""
    if as_json:
        for record in records:
            show_json(record)
    elif records:
        _print_rows(list(records[0]), [list(record.values()) for record in records])


def _print_rows(headers: list[str], rows: list[list[object]]) -> None:
    from tabulate import tabulate

    align = [
        "right" if all(type(cell) in (int, float, NoneType) for cell in column) else "left"
        for column in zip(*rows, strict=True)
    ]
    cells = [list(map(_cell, row)) for row in rows]
    print(tabulate(cells, list(map(_cell, headers)), disable_numparse=True, colalign=align or None))


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return printable("|".join(value))
    return f"{value:.4f}" if isinstance(value, float) else printable(value)


def printable(text: object) -> str:
    """One line, without the control characters by which a post could steer the terminal."""
    return "".join(c if c.isprintable() else " " for c in str(text))


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def refuse_same(out: Path | None, *sources: str | Path | None) -> None:
    """However the two are spelled: with `~`, relatively, or through a link."""
    target = out and out.expanduser()
    for path in (Path(source).expanduser() for source in sources if source):
        if target and target.exists() and path.exists() and target.samefile(path):
            raise HatelensError(
                f"{out} is the input file. Write to another, so that nothing is lost."
            )


def progress_bar(job: Path | None = None) -> AbstractContextManager[Progress]:
    if job is None:
        return _bar()
    from ..workspace.jobs import reporting

    return reporting(job)


@contextmanager
def _bar() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, a line for each stage and each epoch."""
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True)
    columns = [
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(),
    ]
    with rich.Progress(
        *columns, console=console, transient=True, disable=not console.is_interactive
    ) as bar:
        task = bar.add_task("", visible=False)

        def report(stage: str, done: float, total: float, **figures: float) -> None:
            if stage != bar.tasks[0].description:
                bar.reset(task, description=stage, visible=True)
                if bar.disable and stage not in ("Reading posts", "Classifying"):
                    say(stage)
            bar.update(task, completed=done, total=total or None)
            if "validation_loss" in figures:
                say(f"Epoch {done:.0f}: validation loss {figures['validation_loss']:.4f}")

        yield report
