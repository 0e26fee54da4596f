"""Runs independent jobs here, on local processes, or on a Dask cluster, through one executor interface."""

from __future__ import annotations

import itertools
import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from psyparse import __version__
from psyparse.errors import PsyparseError

Result = TypeVar("Result")
PATIENCE = 10  # seconds for a scheduler to answer
KEPT = "Finished networks are kept: run the command again to go on"


@dataclass(frozen=True)
class Compute:
    """Where networks are trained. It never changes a number."""

    jobs: int | None = None  # local processes; all cores by default
    cluster: str | None = None  # a Dask scheduler's address
    progress: bool = False  # show a bar on standard error

    @contextmanager
    def bar(self, title: str) -> Iterator[Callable[[int, int], None]]:
        """A function that shows so many done out of so many."""
        console = Console(stderr=True, quiet=not self.progress)
        if not console.is_terminal:
            yield lambda done, total: console.print(f"{title}: {done}/{total}", markup=False, highlight=False)
            return
        columns = TextColumn(title, markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        with Progress(*columns, console=console) as progress:
            task = progress.add_task(title, total=None)
            yield lambda done, total: progress.update(task, completed=done, total=total)

    def map(
        self, function: Callable[[Any], Result], inputs: Iterable[Any], count: int
    ) -> Generator[tuple[int, Result], None, None]:
        """Each input's number and result, as they finish. Inputs are drawn only shortly before they are needed."""
        from joblib import cpu_count

        workers = min(self.jobs or cpu_count(only_physical_cores=True), count)
        if workers <= 1 and not self.cluster:
            yield from enumerate(map(function, inputs))
            return
        with _dask(self.cluster) if self.cluster else _processes(workers) as (executor, width):
            waiting = enumerate(inputs)
            running: dict[Future[Result], int] = {}
            while True:
                for number, each in itertools.islice(waiting, max(2 * width() - len(running), 0)):
                    running[executor.submit(function, each)] = number
                if not running:
                    return
                for future in wait(running, timeout=5, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()


def _serve(parent: int) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _processes(workers: int) -> Iterator[tuple[Executor, Callable[[], int]]]:
    from joblib.externals.loky import get_reusable_executor

    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    executor = get_reusable_executor(workers, timeout=60, initializer=_serve, initargs=(os.getpid(),), env=one_thread)
    try:
        yield executor, lambda: workers
    except BaseException as error:
        executor.shutdown(kill_workers=True)
        if isinstance(error, BrokenExecutor):
            cause = "A training process was killed, most often for want of memory."
            raise PsyparseError(f"{cause}\n{KEPT}, with a smaller --jobs.") from error
        raise


def _installed_version() -> str:
    import psyparse

    return psyparse.__version__


@contextmanager
def _dask(address: str) -> Iterator[tuple[Executor, Callable[[], int]]]:
    import asyncio

    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise PsyparseError('--cluster needs Dask.\nIn the psyparse folder, run: pip install ".[cluster]"') from error

    async def probe() -> None:
        """Dask's own timeout does not cover a port that accepts the connection and then stays silent."""
        async with asyncio.timeout(PATIENCE), Client(address, asynchronous=True, set_as_default=False):
            pass

    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs an event loop
            thread.submit(asyncio.run, probe()).result()
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        remedy = "Give the address that `dask scheduler` prints, such as tcp://host:8786."
        raise PsyparseError(f"No Dask scheduler answers at {address}.\n{remedy}") from error

    def width() -> int:
        return max(sum(client.nthreads().values()), 1)

    with client:
        try:
            versions = client.run(_installed_version, on_error="return")
            if other := [worker for worker, version in versions.items() if version != __version__]:
                raise PsyparseError(f"Worker {other[0]} lacks psyparse {__version__}.\nInstall it on every worker.")
            if not versions:
                logging.getLogger("psyparse").warning("The scheduler at %s has no workers yet: waiting.", address)
            yield client.get_executor(pure=False), width
        except (KilledWorker, CancelledError, ConnectionError) as error:
            raise PsyparseError(f"The cluster at {address} lost a job: {error}\n{KEPT}.") from error
