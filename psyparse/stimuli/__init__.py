"""Stimulus files: their schema, loading, checking and importing."""

from psyparse.stimuli.loading import load_stimuli
from psyparse.stimuli.problems import Problem, StimulusError
from psyparse.stimuli.readings import Reading
from psyparse.stimuli.resolving import Ambiguity, fallbacks, readings_exist, resolve
from psyparse.stimuli.trials import Prediction, Stimuli, Trial

__all__ = [
    "Ambiguity",
    "Prediction",
    "Problem",
    "Reading",
    "Stimuli",
    "StimulusError",
    "Trial",
    "fallbacks",
    "load_stimuli",
    "readings_exist",
    "resolve",
]
