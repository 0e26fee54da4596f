"""Self-contained pages from templates. Every value is escaped unless it is `Markup`."""

from __future__ import annotations

import base64
import functools
import re
from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from psyparse import __version__


def render(template: str, **values: Any) -> str:
    """Fill one of `templates/`. A page extends `base.html`."""
    return _environment().get_template(template).render(values)


def macro(template: str, name: str) -> Callable[..., Markup]:
    """A template's macro, as a function."""
    return getattr(_environment().get_template(template).module, name)


def svg_uri(svg: bytes) -> str:
    """A figure as the `src` of an image."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def curly(text: str) -> str:
    """With typographer's double quotes."""
    return re.sub(r'"([^"]*)"', r"“\1”", text)


@functools.cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("psyparse.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = __version__
    environment.filters |= {"svg_uri": svg_uri, "curly": curly, "thousands": "{:,}".format}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment
