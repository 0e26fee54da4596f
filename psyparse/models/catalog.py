"""The models by name, and the settings that tell them apart."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from psyparse.errors import PsyparseError
from psyparse.grammar.paths import frontier, reduce_tree
from psyparse.treebank import Tree

DEFAULT_MODEL = "costa2005"


@dataclass(frozen=True)
class ModelSpec:
    """Everything that decides what a model learns from given sentences and a seed. Vary one with `replace`."""

    name: str
    ranker: str  # "module:class" in psyparse.models, imported only when needed
    sees: Literal["frontier", "reduced", "whole", "words"]
    description: str
    empties: bool = False
    probabilities: bool = True
    units: int = 25
    modular: bool = False
    optimiser: Literal["adamw", "sgd"] = "adamw"
    epochs: int = 10
    batch: int = 128
    rate: float = 0.02
    decay: float = 0.07
    share: float = 0.5  # of each child position's weights that is common to all positions
    grain: float = 0.02  # the gradient of less probable candidates is sampled; 0 for the exact gradient
    language_model: str = ""
    device: str = "cpu"
    revision: int = 1  # raised whenever the code would learn something else, so that stored networks are not reused

    @property
    def label(self) -> str:
        """The name that `--model` takes for it."""
        usual = MODELS.get(self.name, self).language_model
        return self.name if self.language_model == usual else f"{self.name}:{self.language_model}"

    @property
    def reads_words(self) -> bool:
        """Whether two sentences with the same tags can get different scores."""
        return self.sees == "words"

    @property
    def chooses_tags(self) -> bool:
        """Whether a forest may hold candidates that give the word different tags."""
        return self.reads_words

    def view(self, context: Tree | None, foot: str, words: Sequence[str]) -> Hashable:
        """All that the model is given for a word; `words` ends with that word. Equal views get equal scores."""
        if self.sees == "frontier":
            return tuple(node.label for node in frontier(context)), foot
        tree = context and (reduce_tree(context) if self.sees == "reduced" else context.without_words())
        return (tree, foot, tuple(words)) if self.reads_words else (tree, foot)


def _baseline(name: str, ranker: str, description: str, probabilities: bool = False) -> ModelSpec:
    return ModelSpec(name, f"baselines:{ranker}", "frontier", description, probabilities=probabilities, epochs=0)


_RECURSIVE = "recursive:RecursiveRanker"
_COSTA = ModelSpec("costa2005", _RECURSIVE, "reduced", "recursive network on reduced trees (Costa et al., 2005)")
_STURT = ModelSpec(
    "sturt2003",
    _RECURSIVE,
    "whole",
    "recursive network on whole trees with empty elements (Sturt et al., 2003)",
    empties=True,
    units=20,
)
BASELINES = (
    _baseline("frequency", "Frequency", "most frequent path", probabilities=True),
    _baseline("lc-ma", "LateClosure", "Late Closure over Minimal Attachment"),
    _baseline("ma-lc", "MinimalAttachment", "Minimal Attachment over Late Closure"),
)
_LEXICAL = ModelSpec(
    "lexical",
    "lexical:LexicalRanker",
    "words",
    "network that reads words and tags",
    units=128,
    epochs=12,
    batch=256,
    rate=0.008,
    decay=0.3,
)
MODELS = {
    spec.name: spec
    for spec in (
        _COSTA,
        replace(
            _COSTA,
            name="costa2005-modular",
            description="one recursive network for each class of tags, on reduced trees (Costa et al., 2005)",
            modular=True,
        ),
        replace(_COSTA, name="costa2005-whole", description="recursive network on whole trees", sees="whole"),
        _STURT,
        replace(
            _STURT,
            name="sturt2003-sgd",
            description=f"{_STURT.description}, trained by their online gradient descent",
            optimiser="sgd",
            epochs=30,
            batch=1,
            rate=0.001,
            decay=0.0,
            share=0.0,
            grain=0.0,
        ),
        _LEXICAL,
        replace(
            _LEXICAL,
            name="lexical-lm",
            description="network that reads words, tags and the states of a frozen language model",
            language_model="openai-community/gpt2",
            units=160,
            epochs=10,
        ),
        *BASELINES,
    )
}


def model_spec(model: str | ModelSpec | None = None, *, device: str = "cpu") -> ModelSpec:
    """Look a model up by name. `lexical-lm:NAME` takes another language model, from Hugging Face or a folder."""
    if isinstance(model, ModelSpec):
        spec = model
    else:
        name, _, language_model = (model or DEFAULT_MODEL).strip().partition(":")
        found = MODELS.get(name.lower())
        if found is None or (language_model and not found.language_model):
            raise PsyparseError(f'There is no model "{model}".\nChoose one of: {", ".join(MODELS)}.')
        spec = replace(found, language_model=language_model or found.language_model)
    if device != "cpu" and not spec.reads_words:
        raise PsyparseError(f"{spec.name} runs on the CPU only.\nLeave --device out, or use a lexical model.")
    return spec if device == "cpu" else replace(spec, device=device)
