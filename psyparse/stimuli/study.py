"""The shipped experiments, and a new study that starts from them."""

import json
import os
from pathlib import Path

from psyparse.errors import PsyparseError
from psyparse.files import shipped, write_atomically
from psyparse.stimuli.schema import json_schema

SCHEMA_FILE = "stimuli.schema.json"


def shipped_stimuli() -> dict[str, Path]:
    """The ready experiments, by name."""
    return {path.stem: path for path in sorted(shipped("stimuli").glob("*.yaml"))}


def init_study(folder: str | os.PathLike[str]) -> tuple[list[Path], list[Path]]:
    """Copy the shipped stimuli and analyses into a folder. Gives the files written, and those kept as they were."""
    folder = Path(folder)
    if folder.exists() and not folder.is_dir():
        raise PsyparseError(f"{folder} is a file.\nName a folder for the study.")
    contents = {
        folder / part / path.relative_to(shipped(part)): path.read_bytes()
        for part in ("stimuli", "analyses")
        for path in sorted(shipped(part).rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    for path in contents:
        if path.suffix == ".yaml" and path.parent == folder / "stimuli":
            contents[path] = f"# yaml-language-server: $schema={SCHEMA_FILE}\n".encode() + contents[path]
    contents[folder / "stimuli" / SCHEMA_FILE] = json.dumps(json_schema(), indent=2).encode()
    kept = [path for path in contents if os.path.lexists(path)]
    written = [path for path in contents if path not in kept]
    for path in written:
        write_atomically(path, contents[path])
    return written, kept
