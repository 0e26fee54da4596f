"""A frozen causal language model: its state at each word, and its own surprisal."""

from __future__ import annotations

import itertools
import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch

from psyparse.errors import PsyparseError
from psyparse.files import cache_dir
from psyparse.store import UnreadableError, key_of, read_arrays, write_arrays

REVISION = 2  # of the stored states

_OPENING = {"``": '"', "`": "'", "-LRB-": "(", "-LSB-": "[", "-LCB-": "{"} | {sign: sign for sign in "([{$#£€¿¡“‘"}
_CLOSING = {"''": '"', "-RRB-": ")", "-RSB-": "]", "-RCB-": "}"}
_JOINS_LEFT = re.compile(r"[.,;:!?%)\]}'”’]|\.\.\.|n['’]t|['’](?:s|re|ve|ll|d|m)", re.IGNORECASE)


def as_read(words: Sequence[str]) -> list[str]:
    """Each token as a reader meets it, with any space before it. No later token has a say.

    ::

        `` I did n't . ''   ->   "|I| did|n't|.|"
    """
    pieces, joined, quoted = [], True, False
    for word in words:
        if word == '"':
            word = "''" if quoted else "``"
        quoted = word == "``" or (quoted and word != "''")
        joined = joined or word in _CLOSING or bool(_JOINS_LEFT.fullmatch(word))
        text = _OPENING.get(word) or _CLOSING.get(word) or word.replace("\\/", "/").replace("\\*", "*")
        pieces.append(text if joined else f" {text}")
        joined = word in _OPENING
    return pieces


class _Enough(Exception):
    """Stops a forward pass once the layers that are wanted have run."""


class LanguageModel:
    """Reads one sentence at a time, so that no number depends on what else was read."""

    def __init__(self, name: str, device: str) -> None:
        try:
            import transformers
        except ImportError as error:
            raise PsyparseError(
                'lexical-lm needs transformers.\nIn the psyparse folder, run: pip install ".[lm]"'
            ) from error
        transformers.utils.logging.disable_progress_bar()
        source, safe = str(Path(name).expanduser()) if name.startswith("~") else name, {"trust_remote_code": False}
        try:
            self.tokeniser = transformers.AutoTokenizer.from_pretrained(source, **safe)
            model = transformers.AutoModelForCausalLM.from_pretrained(source, use_safetensors=True, **safe)
        except (OSError, ValueError) as error:
            raise PsyparseError(
                f'Cannot load the language model "{name}": {str(error).splitlines()[0]}\n'
                "Give a causal model with safetensors weights, from Hugging Face (online, the first time) or a folder."
            ) from error
        self.model, self.device = model.float().to(device).eval(), device
        layers = model.config.num_hidden_layers
        blocks = next(it for it in model.modules() if isinstance(it, torch.nn.ModuleList) and len(it) == layers)
        # The middle layers know the most syntax.
        self.blocks = [blocks[at - 1] for at in sorted({math.ceil(layers * twelfths / 12) for twelfths in (3, 6, 8)})]
        self.window = getattr(model.config, "max_position_embeddings", None) or 2048
        self.start = next(
            (it for it in (self.tokeniser.bos_token_id, self.tokeniser.eos_token_id) if it is not None), 0
        )
        if not np.allclose(self._hidden([0, 1, 2])[:2], self._hidden([0, 1, 3])[:2], atol=1e-3):
            raise PsyparseError(f'"{name}" looks ahead at later words.\nChoose a causal language model, such as GPT-2.')

    def states(self, words: Sequence[str]) -> np.ndarray:
        """For each token of a treebank, the state at the last subword of the text that ends with it."""
        prefixes = [ids[-self.window :] for ids in self._prefixes(as_read(words))]
        return _at_ends(prefixes, self._hidden).astype(np.float16)

    def surprisals(self, words: Sequence[str]) -> np.ndarray:
        """The bits that each word of a sentence as typed, its leading space included, adds to the text before it."""
        prefixes = self._prefixes([words[0], *(f" {word}" for word in words[1:])])
        if len(prefixes[-1]) > self.window:
            raise PsyparseError(f"the sentence is longer than the language model's {self.window} subwords.\nSplit it.")
        return np.diff(_at_ends(prefixes, self._bits), prepend=0)

    def _prefixes(self, pieces: Sequence[str]) -> list[list[int]]:
        texts = list(itertools.accumulate(pieces))
        encoded = self.tokeniser(texts, add_special_tokens=False, split_special_tokens=True, verbose=False)
        return [[self.start, *ids] for ids in encoded["input_ids"]]

    @torch.no_grad()
    def _hidden(self, ids: list[int]) -> np.ndarray:
        found = []

        def keep(block: torch.nn.Module, _: Any, output: Any) -> None:
            state = (output[0] if isinstance(output, tuple) else output)[0]
            found.append(torch.nn.functional.layer_norm(state, state.shape[1:]))
            if block is self.blocks[-1]:
                raise _Enough

        hooks = [block.register_forward_hook(keep) for block in self.blocks]
        try:
            with suppress(_Enough):
                self.model(torch.tensor([ids], device=self.device), use_cache=False)
        finally:
            for hook in hooks:
                hook.remove()
        return torch.cat(found, 1).cpu().numpy()

    @torch.no_grad()
    def _bits(self, ids: list[int]) -> np.ndarray:
        tokens = torch.tensor(ids, device=self.device)
        logits = self.model(tokens[None], use_cache=False).logits[0, :-1]
        nats = torch.nn.functional.cross_entropy(logits, tokens[1:], reduction="none").cpu().numpy()
        return np.cumsum([0, *nats.tolist()]) / math.log(2)


def _at_ends(prefixes: list[list[int]], read: Callable[[list[int]], np.ndarray]) -> np.ndarray:
    """What `read` gives at each prefix's last subword.

    Most prefixes are read off the whole sentence. One that it splits otherwise (`did`, where it has `didn` and `'t`)
    is read by itself, or the later letters would show through.
    """
    whole = read(prefixes[-1])
    return np.array([(whole if prefixes[-1][: len(ids)] == ids else read(ids))[len(ids) - 1] for ids in prefixes])


@cache
def language_model(name: str, device: str = "cpu") -> LanguageModel:
    """Load a model once."""
    return LanguageModel(name, device)


@cache
def _identity(name: str, device: str) -> str:
    local = Path(name).expanduser()
    files = sorted((str(it.resolve()), it.stat().st_size, it.stat().st_mtime_ns) for it in local.glob("*.*"))
    return key_of(REVISION, name, device, files)


def states_file(name: str, device: str, words: Sequence[str]) -> Path:
    """Where a sentence's states are cached."""
    return cache_dir() / "states" / _identity(name, device) / f"{key_of(list(words))}.safetensors"


def signature(name: str, device: str) -> np.ndarray:
    """A few numbers that tell a language model from another of the same name."""
    return stored_states(name, device, ["The", "end"])[-1, -32:].astype(np.float32)


def stored_states(name: str, device: str, words: Sequence[str]) -> np.ndarray:
    """`LanguageModel.states`, computed once for each sentence and then read from the cache."""
    file = states_file(name, device, words)
    with suppress(UnreadableError):
        return read_arrays(file)[0]["states"]
    states = language_model(name, device).states(words)
    write_arrays(file, {"states": states}, {})
    return states
