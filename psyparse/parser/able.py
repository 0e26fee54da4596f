"""Which models can parse. Asking needs no torch."""

from psyparse.errors import PsyparseError
from psyparse.models.catalog import MODELS, ModelSpec

PARSING_MODELS = " or ".join(name for name, spec in MODELS.items() if spec.chooses_tags)


def cannot_parse(spec: ModelSpec) -> str:
    """Why a model cannot follow a sentence by itself; "" if it can."""
    if spec.chooses_tags:
        return ""
    return (
        f"{spec.name} is given each word's tag and does not predict the next, so it can neither read plain text "
        "nor let a later word count against an earlier attachment."
    )


def check_model(spec: ModelSpec) -> None:
    """Refuse a model that cannot parse."""
    if reason := cannot_parse(spec):
        raise PsyparseError(f"{reason}\nUse --model {PARSING_MODELS}.")
