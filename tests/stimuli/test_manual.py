"""The examples in docs/ are sound."""

import re
from pathlib import Path

import pytest
import yaml

from psyparse.stimuli import check, import_stimuli, load_stimuli
from tests.stats.studies import study


def blocks(page, language):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("text", blocks("stimuli.md", "yaml"), ids=["items", "conditions"])
def test_stimulus_files(write, text):
    result = check(write(text))
    assert (result.errors, len(result.ambiguities)) == ((), 2)


@pytest.mark.parametrize("text", blocks("importing.md", "csv"), ids=["long", "wide", "regions"])
def test_sheets(write, text):
    stimuli = load_stimuli(write(import_stimuli(write(text, "items.csv"), like="closure").text))
    assert stimuli.controls == {"plain": "comma"}
    assert [trial.words[trial.disambiguating] for trial in stimuli.trials] == ["boiled", "boiled"]


def test_plans():
    contrasts, human = map(yaml.safe_load, blocks("statistics.md", "yaml"))
    design = study(**contrasts, **human).design
    weights = design.weights(design.contrasts["interaction"], contrasts["conditions"])
    assert weights == {"short_plain": 1, "short_odd": -1, "long_plain": -1, "long_odd": 1}
