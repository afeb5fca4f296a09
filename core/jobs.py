"""Training as a process of its own, which outlives a page's rerun and reports through a folder."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from .home import ROOT, data_home, home
from .progress import Progress

MAX_JOBS_KEPT = 20


@contextmanager
def reporting(folder: Path) -> Iterator[Progress]:
    """The training side: a line of JSON for each stage and epoch, and two a second between."""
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

        yield report


@dataclass(frozen=True)
class Job:
    """The watching side."""

    name: str
    folder: Path
    process: subprocess.Popen[bytes]

    @property
    def running(self) -> bool:
        return self.process.poll() is None

    def cancel(self) -> None:
        (self.folder / "cancelled").touch()
        self.process.terminate()
        self.process.wait()

    def history(self) -> pd.DataFrame:
        lines = (self.folder / "progress.jsonl").read_text().split("\n")[:-1]  # whole lines only
        return pd.DataFrame(
            map(json.loads, lines), columns=["stage", "done", "total", "loss", "validation_loss"]
        )

    def failure(self) -> str | None:
        if not self.process.poll():
            return None
        if (self.folder / "cancelled").exists():
            return "Cancelled. Train with the same settings to resume from the last whole epoch."
        lines = (self.folder / "errors.txt").read_text(errors="replace").strip().splitlines()
        return lines[-1].removeprefix("Error: ") if lines else "Training was stopped from outside."

    def predictions(self) -> pd.DataFrame:
        """The finished model's, on its validation posts."""
        return pd.read_parquet(self.folder / "predictions.parquet")


def start_training(
    kind: str, name: str, options: Mapping[str, object], files: Mapping[str, tuple[str, bytes]]
) -> Job:
    """Run `train`. `files` maps an option to the name and content of a file to give it."""
    for old in sorted(home("cache", "jobs").iterdir(), key=lambda p: -p.stat().st_mtime)[
        MAX_JOBS_KEPT:
    ]:
        shutil.rmtree(old, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(dir=home("cache", "jobs")))
    (folder / "progress.jsonl").touch()
    options = {**options, "name": name, "job": folder}
    for option, (file, content) in files.items():
        options[option] = path = home("cache", "jobs", folder.name, option) / Path(file).name
        path.write_bytes(content)
    package = __name__.removesuffix(".jobs")
    # One core is left for the dashboard: threads that wait for a busy core slow both down.
    threads = {"OMP_NUM_THREADS": str(max(1, (os.cpu_count() or 1) - 1))}
    with (folder / "errors.txt").open("wb") as errors:
        process = subprocess.Popen(
            [sys.executable, "-m", package, "train", kind, *_arguments(options)],
            cwd=ROOT.parent if "." in package else ROOT,
            env=threads
            | os.environ
            | {"HATELENS_HOME": str(home()), "HATELENS_DATA": str(data_home())},
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
    return Job(name.lower(), folder, process)


def _arguments(options: Mapping[str, object]) -> Iterator[str]:
    for option, value in options.items():
        flag = "--" + option.replace("_", "-")
        if value is True:
            yield flag
        elif value is not None and value is not False:
            values: Sequence[object] = value if isinstance(value, list) else [value]
            yield from (f"{flag}={each}" for each in values)
