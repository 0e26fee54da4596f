"""Timings beside their peers. Each module has `measure()`, and runs with `python -m benchmarks.NAME`."""
