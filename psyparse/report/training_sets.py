"""Saves training sets."""

from __future__ import annotations

import os
from pathlib import Path

from psyparse.experiments.set_files import set_files
from psyparse.experiments.training_sets import Sampled
from psyparse.report.output import write_folder


def write_sets(sampled: Sampled, folder: str | os.PathLike[str]) -> Path:
    """Write each network's sets as bracket files, with `manifest.json`, once they have been read back and searched."""
    return write_folder(folder, set_files(sampled))
