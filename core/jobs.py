"""A command as a process of its own, which outlives a page's rerun and reports through a folder."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import psutil

from . import home as folders
from .home import ROOT, data_home, home, own
from .progress import Progress

MAX_JOBS_KEPT = 20
INPUTS = "inputs"  # the files that a job was given, deleted when it ends


@contextmanager
def reporting(folder: Path) -> Iterator[Progress]:
    """The working side: a line of JSON for each stage and epoch, and two a second between."""
    losses: list[float] = []
    last = ("", 0.0)
    with (folder / "progress.jsonl").open("a", buffering=1) as file:

        def report(stage: str, done: float, total: float, **figures: float) -> None:
            nonlocal last
            losses.extend([figures.pop("loss")] if "loss" in figures else [])
            if figures or stage != last[0] or time.monotonic() > last[1] + 0.5:
                figures |= {"loss": sum(losses) / len(losses)} if losses else {}
                print(
                    json.dumps({"stage": stage, "done": done, "total": total, **figures}), file=file
                )
                last = (stage, time.monotonic())
                losses.clear()

        try:
            yield report
        finally:
            shutil.rmtree(folder / INPUTS, ignore_errors=True)


@dataclass(frozen=True)
class Job:
    """The watching side."""

    command: str
    name: str
    folder: Path
    process: subprocess.Popen[bytes]

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def cancel(self) -> None:
        (self.folder / "cancelled").touch()
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder / INPUTS, ignore_errors=True)

    def history(self) -> pd.DataFrame:
        lines = (self.folder / "progress.jsonl").read_text().split("\n")[:-1]  # whole lines only
        return pd.DataFrame(
            map(json.loads, lines), columns=["stage", "done", "total", "loss", "validation_loss"]
        )

    def failure(self) -> str | None:
        if not self.process.poll():
            return None
        if (self.folder / "cancelled").exists():
            return "Cancelled. Start it with the same settings to go on from what was finished."
        lines = (self.folder / "errors.txt").read_text(errors="replace").strip().splitlines()
        return lines[-1].removeprefix("Error: ") if lines else "It was stopped from outside."

    def predictions(self) -> pd.DataFrame:
        """A finished model's, on its validation posts."""
        return pd.read_parquet(self.folder / "predictions.parquet")


Given = object | tuple[str, bytes]  # a value, or a file's name and content


def start_job(command: str, subject: Given, name: str, options: Mapping[str, Given]) -> Job:
    """Run `hatelens COMMAND SUBJECT --option=value…` for the present owner or visitor."""
    kept = own("cache", "jobs")
    for old in sorted(kept.iterdir(), key=lambda path: -path.stat().st_mtime)[MAX_JOBS_KEPT:]:
        shutil.rmtree(old, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(dir=kept))
    (folder / "progress.jsonl").touch()

    def placed(option: str, value: Given) -> object:
        if not isinstance(value, tuple):
            return value
        path = own("cache", "jobs", folder.name, INPUTS, option) / Path(value[0]).name
        path.write_bytes(value[1])
        return path

    values = {option: placed(option, value) for option, value in options.items()} | {"job": folder}
    package = __name__.removesuffix(".jobs")
    # One core is left for the dashboard: threads that wait for a busy core slow both down.
    cores = "1" if folders.visitor() else str(max(1, (os.cpu_count() or 1) - 1))
    places = {
        "HATELENS_HOME": home(),
        "HATELENS_DATA": data_home(),
        "HATELENS_VISITOR": folders.visitor(),
    }
    with (folder / "errors.txt").open("wb") as errors:
        process = subprocess.Popen(
            [
                sys.executable,
                "-m",
                package,
                command,
                str(placed(command, subject)),
                *_arguments(values),
            ],
            cwd=ROOT.parent if "." in package else ROOT,
            env={"OMP_NUM_THREADS": cores, "HATELENS_CORES": cores}
            | os.environ
            | {k: str(v) for k, v in places.items()},
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
    with suppress(psutil.Error):  # pages come first
        psutil.Process(process.pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))
    return Job(command, name, folder, process)


def _arguments(options: Mapping[str, object]) -> Iterator[str]:
    for option, value in options.items():
        flag = "--" + option.replace("_", "-")
        if value is True:
            yield flag
        elif value is not None and value is not False:
            values: Sequence[object] = value if isinstance(value, list) else [value]
            yield from (f"{flag}={each}" for each in values)
