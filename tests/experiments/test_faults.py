"""The real command, under everything that can go wrong around it. Each way must end in the same CSV files."""

import json
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import psutil
import pytest

from psyparse.files import shipped

NETWORKS = 8


class Place:
    """A folder with a cache of its own."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"

    def start(self, *options, out="reports", **popen):
        command = [sys.executable, "-m", "psyparse", "run", shipped("stimuli") / "np_s.yaml", "--out", out, "--json"]
        command += ["--networks", str(NETWORKS - 1), "--sentences", "150", *options]
        env = os.environ | {"PSYPARSE_CACHE": str(self.cache)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=env, start_new_session=True, **pipes, **popen)

    def finish(self, process):
        """The number of networks that it trained, and its tables."""
        printed, errors = process.communicate(timeout=200)
        assert process.returncode == 0, errors
        summary = json.loads(printed)
        return summary["trained"], {
            each.name: each.read_bytes() for each in (self.folder / summary["folder"]).glob("*.csv")
        }

    def stored(self):
        return sorted((self.cache / "networks").glob("*.safetensors"))


def until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    place = Place(tmp_path_factory.mktemp("first"))
    trained, tables = place.finish(place.start("--jobs", "1"))
    assert trained == NETWORKS and {"scores.csv", "tests.csv", "frequencies.csv", "words.csv"} <= set(tables)
    return place, tables


@pytest.fixture
def place(tmp_path):
    return Place(tmp_path)


def test_two_runs_at_once_on_one_cache_and_any_number_of_jobs(first, place):
    processes = [place.start("--jobs", "2", out=out) for out in ("one", "two")]
    assert [place.finish(each)[1] for each in processes] == [first[1]] * 2
    assert len(list((place.cache / "networks").iterdir())) == NETWORKS


@pytest.mark.parametrize("fault", ["kill", "ctrl-c", "dead worker"])
def test_an_interrupted_run_keeps_its_networks_and_leaves_no_worker(first, place, fault):
    process = place.start("--jobs", "2")
    until(place.stored)
    children = psutil.Process(process.pid).children(recursive=True)
    if fault == "kill":
        process.kill()
    elif fault == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
    else:
        max(children, key=lambda each: each.memory_info().rss).kill()
    errors = process.communicate(timeout=60)[1]
    until(lambda: all(map(gone, children)))
    if fault != "kill":
        assert "Finished networks are kept" in errors and "Traceback" not in errors
    kept = len(place.stored())
    assert 0 < kept < NETWORKS and not (place.folder / "reports").exists()
    assert place.finish(place.start("--jobs", "1")) == (NETWORKS - kept, first[1])


def test_damaged_cache_entries_are_made_again(first):
    place, tables = first
    cut, flipped, *_ = place.stored()
    for each in [cut, *(place.cache / "indexes").iterdir()]:
        each.write_bytes(each.read_bytes()[:-100])
    flipped.write_bytes(flipped.read_bytes()[:-9000] + b"\x01" + flipped.read_bytes()[-8999:])
    assert place.finish(place.start("--jobs", "1")) == (2, tables)


def test_a_full_disk_is_named_and_nothing_is_half_written(place):
    process = place.start("--jobs", "1", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)))
    errors = process.communicate(timeout=200)[1]
    assert process.returncode == 2 and "File too large" in errors and "Traceback" not in errors
    assert not list((place.cache / "networks").iterdir())


def test_a_cache_that_cannot_be_written_is_named_before_any_training(place):
    place.cache.touch()
    process = place.start()
    errors = process.communicate(timeout=200)[1]
    assert process.returncode == 2 and "PSYPARSE_CACHE" in errors and "Training" not in errors


def test_a_dask_cluster_gives_the_same_numbers_though_a_worker_is_killed(first, place, tmp_path):
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:

        def serve(*arguments):
            # No shared file system: a worker that touched the cache would fail.
            env = os.environ | {"PSYPARSE_CACHE": os.devnull, "OMP_NUM_THREADS": "1"}
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0"]
            process = stack.enter_context(subprocess.Popen(command, env=env, cwd=tmp_path, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        contact = tmp_path / "scheduler.json"
        serve("scheduler", "--port", "0", "--scheduler-file", contact)
        workers = [serve("worker", "--scheduler-file", contact, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(scheduler_file=str(contact)) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        process = place.start("--cluster", address)
        until(lambda: place.stored() or process.poll() is not None)
        workers[0].kill()
        assert len(place.stored()) < NETWORKS
        assert place.finish(process) == (NETWORKS, first[1])


def test_an_address_with_no_scheduler_is_named(place):
    pytest.importorskip("distributed")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        process = place.start("--cluster", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        errors = process.communicate(timeout=200)[1]
    assert process.returncode == 2 and "No Dask scheduler answers" in errors and "Traceback" not in errors
