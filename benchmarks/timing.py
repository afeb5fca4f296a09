"""Clocks, a memory gauge, and tables."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from statistics import median

import psutil
from tabulate import tabulate

from core.workspace.files import ROOT
from core.workspace.folders import default_workspace


def seconds(job: Callable[[], object], repeats: int = 1) -> float:
    """The median time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return median(times)


def private_megabytes(process: psutil.Process) -> float:
    """Resident memory, less the files that are mapped, which the system can drop at any time."""
    memory = process.memory_info()
    return (memory.rss - getattr(memory, "shared", 0)) / 1e6


def command(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak private megabytes of a `hatelens` command."""
    start, peak = time.perf_counter(), 0.0
    with tempfile.TemporaryFile() as errors:
        line = [sys.executable, "-m", "core", *map(str, arguments)]
        process = psutil.Popen(line, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, private_megabytes(process))
            time.sleep(0.01)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(errors.read().decode())
    return time.perf_counter() - start, peak


@contextmanager
def fresh_home() -> Iterator[str]:
    """An empty HATELENS_HOME, so that no result comes from a cache."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HATELENS_DATA=str(default_workspace().data), HATELENS_HOME=folder)
        try:
            yield folder
        finally:
            os.environ.clear()
            os.environ.update(before)


def show(rows: list[list[object]], *headers: str) -> None:
    print(tabulate(rows, headers, "github", floatfmt=".4g", intfmt=","), end="\n\n", flush=True)
