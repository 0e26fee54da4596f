import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("psyparse", derandomize=True, deadline=None, database=None)
settings.load_profile("psyparse")


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """One cache for the whole run, never the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PSYPARSE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def data(monkeypatch):
    """The folder of third-party corpora, which the repository cannot hold."""
    folder = os.environ.get("PSYPARSE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("PSYPARSE_TEST_DATA does not name a folder of corpora")
    monkeypatch.setenv("NLTK_DATA", str(Path(folder).resolve() / "nltk_data"))
    return Path(folder).resolve()


@pytest.fixture
def cli(tmp_path):
    """Run the real command in a scratch folder."""

    def run(*args, env=None, stdin=None):
        return subprocess.run(
            [sys.executable, "-m", "psyparse", *map(str, args)],
            cwd=tmp_path,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            text=True,
        )

    return run
