"""Arrays with a JSON header, in safetensors files that are versioned, checksummed and replaced in one step."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from psyparse.errors import PsyparseError
from psyparse.files import write_atomically

FORMAT = 1
Arrays = dict[str, np.ndarray]


class UnreadableError(PsyparseError):
    """A stored file is missing, damaged, or in a format that this version does not know."""


def key_of(*parts: object) -> str:
    """A file name for whatever depends on exactly these JSON values."""
    return hashlib.sha256(json.dumps([FORMAT, *parts], sort_keys=True).encode()).hexdigest()[:32]


def _checksum(arrays: Mapping[str, np.ndarray], header: str) -> str:
    digest = hashlib.sha256(header.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.dtype}{array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()


def write_arrays(path: Path, arrays: Mapping[str, np.ndarray], header: Mapping[str, Any]) -> None:
    """Store arrays and a header."""
    text = json.dumps(header)
    packed = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    metadata = {"psyparse": str(FORMAT), "header": text, "sha256": _checksum(packed, text)}
    write_atomically(path, safetensors.numpy.save(packed, metadata))


def read_arrays(path: Path) -> tuple[Arrays, dict[str, Any]]:
    """The inverse of `write_arrays`."""
    try:
        with safetensors.safe_open(path, "numpy") as file:
            metadata = file.metadata() or {}
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a mapping)
    except (OSError, TypeError, ValueError, safetensors.SafetensorError) as error:
        raise UnreadableError(f"{path}: cannot be read ({error}).\nCheck the path, or make the file again.") from error
    if metadata.get("psyparse") != str(FORMAT):
        raise UnreadableError(f"{path}: not written by this psyparse or an earlier one.\nCheck the path, or upgrade.")
    if metadata.get("sha256") != _checksum(arrays, metadata.get("header", "")):
        raise UnreadableError(f"{path}: damaged; it does not match its checksum.\nMake the file again.")
    return arrays, json.loads(metadata["header"])
