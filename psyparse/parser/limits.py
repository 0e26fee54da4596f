"""What the parser takes. The command line reads these before it loads anything."""

from enum import StrEnum

DEFAULT_PARSER = "lexical"
DEFAULT_BEAM, MAX_BEAM = 16, 1000
MAX_WORDS = 400  # tokens in a sentence


class Layout(StrEnum):
    """Where sentences end."""

    AUTO = "auto"  # at each line's end, and at final punctuation before a capital
    LINES = "lines"  # at each line's end only
    WRAPPED = "wrapped"  # at empty lines, and at final punctuation before a capital
