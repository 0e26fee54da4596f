import textwrap

import pytest

from psyparse.stimuli import check

HEAD = """\
readings:
  low: {anchor: NP, site: 1, path: SBAR}
  high: {anchor: NP, site: 2, path: SBAR}
predict: [low > high]
tree: (NP DT NN (PP IN (NP DT NN (SBAR (WHNP WP)))))
items:
"""


@pytest.fixture
def write(tmp_path):
    """Save a stimulus file. A text that begins with an item gets six lines of relative-clause readings above it."""

    def save(text, name="items.yaml"):
        text = textwrap.dedent(text).lstrip("\n")
        path = tmp_path / name
        path.write_text(HEAD + text if text.startswith("- ") else text, encoding="utf-8")
        return path

    return save


@pytest.fixture
def errors(write):
    """What `check` refuses in a text, as "line: message"."""
    return lambda text, **options: [f"{one.line}: {one.text}" for one in check(write(text), **options).errors]


@pytest.fixture
def remarks(write):
    """What `check` notes about a sound text."""

    def found(text, **options):
        result = check(write(text), **options)
        assert result.errors == ()
        return [f"{one.line}: {one.text}" for one in result.notes]

    return found
