"""Writing a folder of results: all of it or none, and never over anyone else's file."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import logging
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, ValidationError

from psyparse.errors import PsyparseError
from psyparse.files import write_atomically

MANIFEST = ".psyparse-files.json"


class _Manifest(BaseModel):
    format: int = 1
    files: dict[str, list[str]] = {}  # each file's SHA-256; while a folder is being replaced, the old and the new


def write_folder(folder: str | os.PathLike[str], files: Mapping[str, bytes | str]) -> Path:
    """Replace psyparse's earlier files in `folder` with `files`, whose keys are relative paths.

    An earlier file that the user has since changed is kept, as `<name>.edited.<ending>` if its name is needed.
    """
    folder = Path(folder)
    contents = {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}
    new = {name: [hashlib.sha256(content).hexdigest()] for name, content in contents.items()}
    try:
        old = _recorded(folder)
        found = {name: _digest(folder / name) for name in old | new if os.path.lexists(folder / name)}
        ours = [name for name, digest in found.items() if digest in old.get(name, []) + new.get(name, [])]
        edited = [name for name in found if name in new and name not in ours]
        if foreign := [name for name in edited if name not in old or not found[name]]:
            raise PsyparseError(
                f"{folder} holds {', '.join(foreign)}, which psyparse has no record of writing and will not replace.\n"
                f"Move or rename {'them' if foreign[1:] else 'it'}, or choose another folder with --out."
            )
        kept = {folder / name: _spare_name(folder / name) for name in edited}
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".psyparse-", dir=folder) as scratch:
            moves = [*kept.items(), *((folder / name, Path(scratch, f"old{at}")) for at, name in enumerate(ours))]
            for at, (name, content) in enumerate(contents.items()):
                Path(scratch, f"new{at}").write_bytes(content)
                moves.append((Path(scratch, f"new{at}"), folder / name))
            # Should the process be killed among the moves, the next run still knows both versions as its own.
            _record(folder, {name: [*dict.fromkeys(old.get(name, []) + new.get(name, []))] for name in old | new})
            _move_all(moves)
        _record(folder, new)
    except OSError as error:
        raise PsyparseError(
            f"Cannot write to {folder}: {error.strerror}. Any earlier results there are as they were.\n"
            "Close programs that have its files open, free some space, or choose another folder with --out."
        ) from error
    for path, spare in kept.items():
        logging.getLogger("psyparse").warning("%s had been changed, so that version is kept as %s.", path, spare.name)
    for emptied in sorted({parent for name in ours for parent in Path(name).parents[:-1]}, reverse=True):
        with contextlib.suppress(OSError):
            (folder / emptied).rmdir()
    return folder


def _recorded(folder: Path) -> dict[str, list[str]]:
    try:
        files = _Manifest.model_validate_json((folder / MANIFEST).read_bytes()).files
    except (FileNotFoundError, ValidationError):
        return {}
    inside = folder.resolve()
    return {name: digests for name, digests in files.items() if (folder / name).resolve().is_relative_to(inside)}


def _record(folder: Path, files: dict[str, list[str]]) -> None:
    write_atomically(folder / MANIFEST, json.dumps(_Manifest(files=files).model_dump(), indent=1))


def _digest(path: Path) -> str:
    """Nothing for a link or a folder, which psyparse never writes."""
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() and not path.is_symlink() else ""


def _spare_name(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.edited{number or ''}{path.suffix}") for number in itertools.count())
    return next(name for name in names if not os.path.lexists(name))


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    with contextlib.ExitStack() as undo:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            undo.callback(target.replace, source)
        undo.pop_all()
