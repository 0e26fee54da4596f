import pytest

from psyparse import load_treebank
from tests.planted import ITEMS


@pytest.fixture(scope="session")
def starter():
    return load_treebank("starter")


@pytest.fixture
def items(tmp_path):
    """Writes the planted treebanks' stimulus file, with any further lines."""

    def write(more="", name="items.yaml"):
        (tmp_path / name).write_text(ITEMS + more)
        return tmp_path / name

    return write
