"""`python -m benchmarks [NAME...]` runs these benchmarks, or all. Each line ends with the peer's time over ours."""

import importlib
import sys

from benchmarks.timing import show

for name in sys.argv[1:] or ["kernel", "reading", "search", "stimuli", "report", "parsing", "commands", "scaling"]:
    print(f"\n{name}", flush=True)
    show(importlib.import_module(f"benchmarks.{name}").measure())
