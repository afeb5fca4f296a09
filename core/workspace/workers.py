"""Tasks in other processes: on this machine, or on a Dask cluster. The code is the same."""

import os
import pickle
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, as_completed
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import psutil

from ..errors import HatelensError, as_user_error
from .cores import available_cores
from .files import ROOT

T = TypeVar("T")
BYTES_EACH = 2 << 30  # of memory for a local worker


@contextmanager
def executor(scheduler: str | None, workers: int = 1) -> Iterator[Executor]:
    if scheduler is None:
        import loky

        # loky renews a worker that has grown, as one does with a model in it, and says so.
        warnings.filterwarnings("ignore", module="loky")
        pool = loky.ProcessPoolExecutor(
            workers, initializer=_follow, initargs=[os.getpid()], env={"OMP_NUM_THREADS": "1"}
        )
        try:
            yield pool
        finally:
            pool.shutdown(kill_workers=True)
        return
    with as_user_error("--scheduler needs Dask (pip install 'dask[distributed]')", ImportError):
        from distributed import Client
    with as_user_error(f"No Dask scheduler answers at {scheduler}", OSError, ValueError):
        client = Client(scheduler, timeout=10, set_as_default=False)
    with client:
        with as_user_error(f"No worker has joined {scheduler} (start `dask worker`)", TimeoutError):
            client.wait_for_workers(1, timeout=60)
        yield client.get_executor(pure=False)


def _follow(parent: int) -> None:
    """End this worker when its parent ends, even by a signal that it cannot catch."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def portable(*pickled: bytes) -> Callable[[], Any]:
    """A function and its arguments as a closure, which a scheduler passes on without hatelens."""
    folder = str(ROOT if __package__ == "core.workspace" else ROOT.parent)

    def run() -> Any:
        import sys

        if folder not in sys.path:  # a checkout is on no worker's path
            sys.path.append(folder)
        function, *arguments = map(pickle.loads, pickled)
        return function(*arguments)

    return run


def run_all(
    function: Callable[..., T],
    tasks: Sequence[tuple],
    scheduler: str | None = None,
    workers: int | None = None,
) -> Iterator[tuple[int, T | BaseException]]:
    """Each task's number, with its result or its error, as it finishes."""
    if not tasks:
        return
    if workers is not None and workers < 1:
        raise HatelensError("Give at least 1 worker.")
    lost = []
    distinct = {id(part): part for task in tasks for part in (function, *task)}
    pickled = {key: pickle.dumps(part) for key, part in distinct.items()}
    with executor(scheduler, min(len(tasks), workers or _most_workers())) as pool:
        futures = {
            pool.submit(portable(*(pickled[id(part)] for part in (function, *task)))): i
            for i, task in enumerate(tasks)
        }
        for future in as_completed(futures):
            if isinstance(future.exception(), BrokenExecutor) and len(tasks) > 1:
                lost.append(futures[future])
            else:
                yield futures[future], future.exception() or future.result()
    for i in lost:  # a local worker that dies takes the pool with it, so each goes again alone
        yield i, next(run_all(function, [tasks[i]], scheduler))[1]


def _most_workers() -> int:
    return max(1, min(available_cores(), psutil.virtual_memory().available // BYTES_EACH))
