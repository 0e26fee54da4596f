"""Stimulus files: their schema, loading, checking and importing."""

from psyparse.stimuli.checking import Checked, check, notes
from psyparse.stimuli.importing import Imported, import_stimuli
from psyparse.stimuli.loading import load_stimuli
from psyparse.stimuli.problems import Problem, StimulusError
from psyparse.stimuli.readings import Reading
from psyparse.stimuli.resolving import Ambiguity, fallbacks, readings_exist, resolve
from psyparse.stimuli.schema import json_schema
from psyparse.stimuli.study import init_study, shipped_stimuli
from psyparse.stimuli.trials import Prediction, Stimuli, Trial

__all__ = [
    "Ambiguity",
    "Checked",
    "Imported",
    "Prediction",
    "Problem",
    "Reading",
    "Stimuli",
    "StimulusError",
    "Trial",
    "check",
    "fallbacks",
    "import_stimuli",
    "init_study",
    "json_schema",
    "load_stimuli",
    "notes",
    "readings_exist",
    "resolve",
    "shipped_stimuli",
]
