"""What is wrong with a stimulus file, or worth knowing about it, by line."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from psyparse.errors import PsyparseError

MOST_SHOWN = 200  # past so many errors, the search for more may stop


@dataclass(frozen=True, order=True)
class Problem:
    """An error or a note. `text` gives the cause and, on a second line, the remedy."""

    line: int  # 0 if the text itself says where
    text: str


class StimulusError(PsyparseError):
    """All of a file's problems at once."""

    def __init__(self, path: Path, problems: Iterable[Problem]) -> None:
        self.path = path
        self.problems = tuple(sorted(set(problems)))
        super().__init__(path, self.problems)

    def __str__(self) -> str:
        lines = [f"{self.path}:{one.line}: {one.text}" if one.line else one.text for one in self.problems[:MOST_SHOWN]]
        if len(self.problems) > MOST_SHOWN:
            lines.append("... and more.")
        return "\n".join(lines)


def listed(names: Iterable[object], most: int = 12) -> str:
    """Names apart by commas, cut short when there are many."""
    texts = [str(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")


def choose_from(name: str, choices: Iterable[str]) -> str:
    """The remedy for an unknown name."""
    known = list(choices)
    close = difflib.get_close_matches(name[:80].lower(), {choice.lower() for choice in known[:500]}, n=1, cutoff=0.6)
    if close:
        return f'Did you mean "{next(choice for choice in known if choice.lower() == close[0])}"?'
    return f"Choose from: {listed(known, 30)}."
