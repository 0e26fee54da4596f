"""Annotation schemes: how a treebank writes its trees, and how they map onto the labels that a model sees."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

import yaml

from psyparse.errors import PsyparseError
from psyparse.store import key_of
from psyparse.treebank.tree import EMPTY

SHIPPED = Path(__file__).with_name("schemes")
MAX_BYTES = 100_000
Place = tuple[str, ...]
_CATEGORY = re.compile(r"-[^-]+-|\^?(.[^-=|^]*)")


@dataclass(frozen=True, eq=False, repr=False)
class Scheme:
    """The contents of a scheme file; docs/schemes.md describes each key."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}

    name: str
    tag_classes: dict[str, list[str]]
    phrases: list[str] = field(default_factory=list)
    leaf: list[str] = field(default_factory=lambda: ["tag", "word"])
    wrappers: list[str] = field(default_factory=list)
    ignore: list[str] = field(default_factory=list)
    empty_leaves: str = ""
    root: str = "FRAG"
    label_map: dict[str, str] = field(default_factory=dict)
    tag_map: dict[str, str] = field(default_factory=dict)
    word_tags: dict[str, dict[str, str]] = field(default_factory=dict)
    splice: dict[str, str] = field(default_factory=dict)
    quotes: list[str] = field(default_factory=list)
    hyphen: str = ""
    raise_leading: list[str] = field(default_factory=list)
    noun_phrase: str = "NP"
    relative_clause: str = "SBAR"
    relative_pronouns: list[str] = field(default_factory=list)
    heads: dict[str, list[str]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Scheme {self.name}>"

    @cached_property
    def digest(self) -> str:
        """Changes with the scheme's contents, the order of its rules included."""
        return key_of(repr(asdict(self)))

    @cached_property
    def tags(self) -> frozenset[str]:
        """The tags of normalised trees."""
        return frozenset(tag for tags in self.tag_classes.values() for tag in tags)

    def tag_class(self, tag: str) -> str:
        """The name of a normalised tag's class; an unlisted tag is in "other", or failing that in the last class."""
        fallback = "other" if "other" in self.tag_classes else list(self.tag_classes)[-1]
        return next((name for name, tags in self.tag_classes.items() if tag in tags), fallback)

    @cached_property
    def _mapped(self) -> tuple[dict[str, str], dict[str, str]]:
        return {}, {}

    def label(self, written: str) -> str:
        """A phrase's normalised label: `NP-SBJ-1` is `NP`."""
        known = self._mapped[0]
        if written not in known:
            known[written] = _map(written, self.label_map, self.phrases)
        return known[written]

    def tag(self, written: str) -> str:
        """A leaf's tag after `tag_map`."""
        known = self._mapped[1]
        if written not in known:
            known[written] = _map(written, self.tag_map, [*self.tags, EMPTY])
        return known[written]

    def is_tag(self, written: str) -> bool:
        """Whether the scheme knows this label as a tag, in the treebank's spelling or normalised."""
        tag = self.tag(written)
        return tag in self.tags or tag in (EMPTY, *self.quotes) or tag == self.hyphen != ""

    def is_bare_empty(self, label: str, word: str) -> bool:
        """Whether `(label word)` is an empty element written without -NONE-, as `(NP-SBJ *pro*)` is."""
        whole_leaf = self.is_tag(label) and len(self.leaf) == 2 and word != "0"  # (SYM *) is a word, and (C 0) is not
        return not whole_leaf and re.fullmatch(self.empty_leaves, f"{label} {word}") is not None


def _map(written: str, rules: dict[str, str], final: list[str]) -> str:
    match = _CATEGORY.match(written)
    bare = written if written in final or not match else match[1] or match[0]
    if bare in final:
        return bare
    return next((new for old, new in rules.items() if bare == old or re.fullmatch(old, bare)), bare)


def load_scheme(spec: str | Path | Scheme | None = "penn") -> Scheme:
    """A shipped scheme by its name, or a user's from a YAML file."""
    if isinstance(spec, Scheme):
        return spec
    name = str(spec or "penn").lower()
    if name in _shipped_names():
        return _shipped(name)
    return _from_file(Path(str(spec)).expanduser())


@cache
def _shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


@cache
def _shipped(name: str) -> Scheme:
    return Scheme(**yaml.load((SHIPPED / f"{name}.yaml").read_text("utf-8"), yaml.BaseLoader))


def _from_file(path: Path) -> Scheme:
    from pydantic import TypeAdapter, ValidationError

    remedy = "\nThe keys are described in docs/schemes.md."
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PsyparseError(f"{path}: over {MAX_BYTES:,} bytes, the limit for a scheme.\nCheck the path.")
        text = path.read_text("utf-8-sig")
        content: Any = yaml.load(text, yaml.BaseLoader)
    except OSError as error:
        names = ", ".join(_shipped_names())
        raise PsyparseError(f'No scheme "{path}": {error.strerror}.\nGive a YAML file, or one of: {names}.') from error
    except (yaml.YAMLError, UnicodeError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 1
        raise PsyparseError(
            f"{path}:{line}: not YAML in UTF-8: {getattr(error, 'problem', error)}.\n"
            "Indent with ordinary spaces, and put quotes around punctuation marks and regular expressions."
        ) from error
    if not isinstance(content, dict):
        raise PsyparseError(f"{path}: a scheme is a list of `key: value` lines.{remedy}")
    lines, problems = _lines(yaml.compose(text, yaml.BaseLoader))
    base = content.pop("extends", None)
    base = base.lower() if isinstance(base, str) else base
    if base is not None and base not in _shipped_names():
        raise PsyparseError(
            f"{path}:{lines['extends',]}: extends: must be one of: {', '.join(_shipped_names())}.{remedy}"
        )
    inherited = asdict(_shipped(base)) if base else {}
    for key, old in inherited.items():
        if isinstance(old, dict) and isinstance(new := content.get(key), dict):
            content[key] = new | old | new  # the user's rules come first, and win
    try:
        scheme = TypeAdapter(Scheme).validate_python(inherited | {"name": path.stem} | content)
        problems += _problems(scheme)
    except ValidationError as error:
        problems += [
            (tuple(map(str, each["loc"])), "no such key" if "unexpected" in each["type"] else each["msg"])
            for each in error.errors()[:20]
        ]
    if problems:
        places = [f"{path}:{lines.get(at[:2], lines.get(at[:1], 1))}: {'.'.join(at)}: {why}" for at, why in problems]
        raise PsyparseError("\n".join(places) + remedy)
    return scheme


def _lines(document: Any) -> tuple[dict[Place, int], list[tuple[Place, str]]]:
    """The line of each key and of the keys below it, and those that are repeated: YAML would keep only the last."""
    lines: dict[Place, int] = {}
    repeated = []
    for key, value in document.value:
        inner = [each for each, _ in value.value[:1000]] if isinstance(value, yaml.MappingNode) else []
        for node, place in [(key, (key.value,)), *((each, (key.value, each.value)) for each in inner)]:
            repeated += [(place, "the key is given twice")] * (place in lines)
            lines[place] = node.start_mark.line + 1
    return lines, repeated[:20]


def _problems(scheme: Scheme) -> Iterator[tuple[Place, str]]:
    if not scheme.tags:
        yield ("tag_classes",), "no tags are listed"
    listed = Counter(tag for tags in scheme.tag_classes.values() for tag in set(tags))
    if twice := sorted(tag for tag, count in listed.items() if count > 1):
        yield ("tag_classes",), f"in more than one class: {' '.join(twice)}"
    if scheme.leaf[:1] != ["tag"] or "word" not in scheme.leaf:
        yield ("leaf",), "must begin with tag, and include word"
    maps = {(key, old): new for key in ("label_map", "tag_map", "splice") for old, new in getattr(scheme, key).items()}
    for place, rule in [(("empty_leaves",), scheme.empty_leaves), *((at, at[1]) for at in maps if at[0] != "splice")]:
        try:
            re.compile(rule)
        except (re.error, OverflowError, RecursionError) as error:
            yield place, f"not a regular expression: {error}"
    for place, label in [(("root",), scheme.root), *maps.items()]:
        if not re.fullmatch(r"[^\s()]+", label):
            yield place, f'"{label}" cannot be a label: it is empty, or has a space or a bracket'
    for label, rules in scheme.heads.items():
        if not rules or any(rule.split()[:1] not in (["left"], ["right"]) for rule in rules):
            yield ("heads", label), "each rule must begin with left or right"
