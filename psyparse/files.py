"""Where psyparse keeps things, and how it writes them so that nothing half-written is ever read."""

import os
import uuid
from pathlib import Path

from platformdirs import user_cache_path

from psyparse.errors import PsyparseError


def cache_dir() -> Path:
    """The folder of stored networks, indexes and downloads."""
    return Path(os.environ.get("PSYPARSE_CACHE") or user_cache_path("psyparse")).expanduser()


def shipped(folder: str) -> Path:
    """The `stimuli` or `analyses` folder: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    beside = package.parent / folder
    return beside if (package.parent / "pyproject.toml").exists() else package / "_shipped" / folder


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` in one step, so that a reader sees the old content or the new."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        remedy = "set PSYPARSE_CACHE to another folder" if path.is_relative_to(cache_dir()) else "choose another place"
        raise PsyparseError(
            f"Cannot write {path}: {error.strerror}.\nFree some space, make the folder writable, or {remedy}."
        ) from error
