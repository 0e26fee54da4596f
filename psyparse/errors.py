"""The one exception that users are meant to see."""


class PsyparseError(Exception):
    """A problem that the user can mend. Its text gives the place, the cause and the remedy."""
