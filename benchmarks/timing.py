"""The clock and the table that all benchmarks share."""

import time
import timeit
from collections.abc import Callable, Iterable
from typing import Any


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """Processor seconds, and the result."""
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def fastest(work: Callable[[], object], repeat: int = 3) -> float:
    """Processor seconds of the best of several runs, with the garbage collector off."""
    return min(timeit.repeat(work, timer=time.process_time, repeat=repeat, number=1))


def show(rows: Iterable[dict[str, Any]]) -> None:
    """Print each task with its ratio."""
    for row in rows:
        peer = f"{row['peer']} {row['peer_s']:.2f} s: {row['peer_s'] / row['ours_s']:.1f} x" if row["peer_s"] else ""
        print(f"{row['task']:<80}{row['ours_s']:>8.3f} s   {peer}", flush=True)
