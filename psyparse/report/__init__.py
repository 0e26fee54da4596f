"""Figures, tables and pages: this package draws results, and computes none."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from psyparse.report.index import write_index
    from psyparse.report.notebook import notebook_html
    from psyparse.report.overview import summary
    from psyparse.report.writing import write_report

__all__ = ["notebook_html", "summary", "write_index", "write_report"]

# Imported on first use: matplotlib takes half a second, and much of this package does without it.
_MODULES = {"notebook_html": "notebook", "summary": "overview", "write_index": "index", "write_report": "writing"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
