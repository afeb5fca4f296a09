"""A command as a process of its own, which outlives a page's rerun and reports through a folder."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import HatelensError
from ..progress import Progress
from .cores import available_cores
from .files import ROOT
from .folders import Workspace

if TYPE_CHECKING:
    import pandas as pd

MAX_VISITORS_RUNNING = 3  # the owner's job is apart from these
WORKSPACE = "workspace.json"
INPUTS = "inputs"  # the files that a job was given, deleted when it ends


@contextmanager
def reporting(folder: Path) -> Iterator[Progress]:
    """The working side: a line of JSON for each stage and epoch, and two a second between."""
    losses: list[float] = []
    last = ("", 0.0)
    with (folder / "progress.jsonl").open("a", buffering=1) as file:

        def report(stage: str, done: float, total: float, **figures: float) -> None:
            nonlocal last
            if "loss" in figures:
                losses.append(figures.pop("loss"))
            if figures or stage != last[0] or time.monotonic() > last[1] + 0.5:
                if losses:
                    figures["loss"] = sum(losses) / len(losses)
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

    @property
    def cancelled(self) -> bool:
        return (self.folder / "cancelled").exists()

    def could_have_written(self, file: Path) -> bool:
        """Whether the file is there, and no older than this job."""
        started = (self.folder / WORKSPACE).stat().st_mtime
        return file.exists() and file.stat().st_mtime >= started

    def cancel(self) -> None:
        if not self.running:
            return
        (self.folder / "cancelled").touch()
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        self.process.kill()
        self.process.wait()
        shutil.rmtree(self.folder / INPUTS, ignore_errors=True)

    def history(self) -> "pd.DataFrame":
        import pandas as pd

        lines = (self.folder / "progress.jsonl").read_text().split("\n")[:-1]  # whole lines only
        return pd.DataFrame(
            map(json.loads, lines), columns=["stage", "done", "total", "loss", "validation_loss"]
        )

    def failure(self) -> str | None:
        """Why the process ended early. It may have saved its result all the same."""
        status = self.process.poll()
        if not status:
            return None
        if self.cancelled:
            return "Cancelled. Start it with the same settings to go on from what was finished."
        lines = (self.folder / "errors.txt").read_text("utf-8", "replace").strip().splitlines()
        errors = [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]
        if errors:
            return errors[-1]
        if status < 0 or status > 128 or not lines:  # a signal; its last line is beside the point
            return "It was stopped from outside, perhaps for want of memory."
        return lines[-1]

    def adaptation(self) -> dict | None:
        """What `adapt` found, if it got that far."""
        if self.process.poll() != 0:
            return None
        return json.loads((self.folder / "adaptation.json").read_bytes())

    def predictions(self) -> "pd.DataFrame | None":
        """A trained model's, on its validation posts, if the job got that far."""
        import pandas as pd

        if self.process.poll() != 0:
            return None
        return pd.read_parquet(self.folder / "predictions.parquet")


Given = object | tuple[str, bytes]  # a value, or a file's name and content


class JobRegistry:
    """Each person's latest job of each command. It belongs to the server, so it outlives a page."""

    def __init__(self) -> None:
        self._latest: dict[tuple[Workspace, str], Job] = {}
        self._starting = threading.Lock()

    def latest(self, workspace: Workspace, command: str) -> Job | None:
        return self._latest.get((workspace, command))

    def start(
        self,
        workspace: Workspace,
        command: str,
        subject: Given,
        name: str,
        options: Mapping[str, Given],
    ) -> None:
        """Run `hatelens COMMAND SUBJECT --option=value…` in the workspace."""
        with self._starting:
            running = {who: job for (who, _), job in self._latest.items() if job.running}
            if workspace in running:
                raise HatelensError(
                    f"{running[workspace].name} is still running. Wait for it, or cancel it."
                )
            visitors = [who for who in running if not who.is_owner]
            if not workspace.is_owner and len(visitors) >= MAX_VISITORS_RUNNING:
                raise HatelensError(
                    f"{len(visitors)} visitors are training, which is the limit. Try again in a "
                    "minute."
                )
            self._latest[workspace, command] = _launch(workspace, command, subject, name, options)
            self._delete_old_folders(workspace)

    def _delete_old_folders(self, workspace: Workspace) -> None:
        """Those of the last day stay, since another server may share this home."""
        watched = {job.folder for job in self._latest.values()}
        for folder in set(workspace.folder("jobs").iterdir()) - watched:
            if folder.stat().st_mtime < time.time() - 24 * 3600:
                shutil.rmtree(folder, ignore_errors=True)


JOBS = JobRegistry()


def job_workspace(folder: Path) -> Workspace:
    """The working side: the workspace that the job was started in."""
    fields = json.loads((folder / WORKSPACE).read_bytes())
    return Workspace(Path(fields["home"]), Path(fields["data"]), fields["visitor"])


def _launch(
    workspace: Workspace, command: str, subject: Given, name: str, options: Mapping[str, Given]
) -> Job:
    import psutil

    folder = Path(tempfile.mkdtemp(dir=workspace.folder("jobs")))
    (folder / "progress.jsonl").touch()
    (folder / WORKSPACE).write_text(json.dumps(vars(workspace), default=str))

    def placed(option: str, value: Given) -> object:
        if not isinstance(value, tuple):
            return value
        path = workspace.folder("jobs", folder.name, INPUTS, option) / Path(value[0]).name
        path.write_bytes(value[1])
        return path

    values = {option: placed(option, value) for option, value in options.items()} | {"job": folder}
    package = __name__.removesuffix(".workspace.jobs")
    line = [command, str(placed(command, subject)), *command_options(**values)]
    # One core is left for the dashboard: threads that wait for a busy core slow both down. A
    # study's workers have one thread each, and wait for nothing.
    spared = 0 if command == "study" else 1
    cores = str(max(1, available_cores() - spared) if workspace.is_owner else 1)
    with (folder / "errors.txt").open("wb") as errors:
        process = subprocess.Popen(
            [sys.executable, "-m", package, *line],
            cwd=ROOT.parent if "." in package else ROOT,
            env={"OMP_NUM_THREADS": cores} | os.environ | {"HATELENS_CORES": cores},
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
    with suppress(psutil.Error):  # pages come first
        psutil.Process(process.pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 5))
    return Job(command, name, folder, process)


def command_options(**options: object) -> tuple[str, ...]:
    """Python's arguments as a command's. None and False are left out, and a list repeats."""
    words = []
    for option, value in options.items():
        flag = "--" + option.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            values = value if isinstance(value, list | tuple) else [value]
            words += [f"{flag}={each}" for each in values]
    return tuple(words)
