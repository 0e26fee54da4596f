"""The command line: a thin command for each public function."""

import importlib
import pkgutil
import sys

from psyparse.cli.app import app, err
from psyparse.errors import PsyparseError

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def main() -> None:
    """Run a command. A user's mistake exits 2, with no traceback."""
    try:
        app(prog_name="psyparse")
    except PsyparseError as error:
        err.print(str(error))
        sys.exit(2)
