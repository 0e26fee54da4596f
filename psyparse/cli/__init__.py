"""The command line: a thin command for each public function."""

import importlib
import io
import pkgutil
import sys

from psyparse.cli.app import app, err
from psyparse.errors import PsyparseError

INTERRUPTED = 130

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def main() -> None:
    """Run a command. A user's mistake exits 2, with no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected on Windows, it could not take a treebank's words
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="psyparse")
    except PsyparseError as error:
        err.print(str(error))
        sys.exit(2)
    except OSError as error:  # such as a full disk under a library's own cache
        err.print(f"{error}\nCheck the path, that it can be written, and that the disk has room; then try again.")
        sys.exit(2)
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            err.print("\nStopped. Finished networks are kept: run the command again to go on.")
        raise
