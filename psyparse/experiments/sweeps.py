"""Preference against experience: the same samples and seeds, with one reading's share set to each dose."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from psyparse import __version__
from psyparse.errors import PsyparseError
from psyparse.experiments.compute import Compute
from psyparse.experiments.findings import Findings, NotApplicableError, Plot, Table
from psyparse.experiments.held_out import without_items
from psyparse.experiments.inputs import about, opened
from psyparse.experiments.manipulations import TrainingSets
from psyparse.experiments.replication import Job, jobs_for, train_jobs
from psyparse.experiments.run import Study, prepare
from psyparse.experiments.scoring import Scorer
from psyparse.experiments.training_sets import apply, readings_of
from psyparse.grammar.forests import Grammar
from psyparse.models.catalog import ModelSpec
from psyparse.stats import corrected_mean, paired_t, signed_rank
from psyparse.stats.wording import counted
from psyparse.stimuli import Stimuli, resolve
from psyparse.stimuli.experience import Experience, experience_of
from psyparse.stimuli.problems import listed
from psyparse.treebank import Treebank

SWEEP_FORMAT = 1
SHARES = (0, 0.25, 0.5, 0.75, 1)
MAX_SHARES = 101
TITLE = 28  # characters across the narrowest panel
_CURVE = ["file", "condition", "reading", "against"]


def score_sets(sets: Mapping[Any, Sequence[Job]], *stimuli: Stimuli, compute: Compute | None = None) -> pd.DataFrame:
    """Train each set's jobs, all at once, and score the items: scores.csv with the columns `set` and `file`."""
    jobs = [job for each in sets.values() for job in each]
    grammar = Grammar.of(*{job.table for job in jobs})
    scorers = {
        (spec, at): Scorer(each, resolve(each, jobs[0].scheme, spec), grammar)
        for spec in {job.spec for job in jobs}
        for at, each in enumerate(stimuli)
    }
    trained, frames = iter(train_jobs(jobs, compute)), []
    for name, own in sets.items():
        networks = [next(trained) for _ in own]
        for at, each in enumerate(stimuli if own else ()):
            frame = scorers[own[0].spec, at].score([network.ranker for network in networks], words=False).readings
            numbers = np.array([network.number for network in networks])[frame["network"]]
            frames.append(frame.assign(network=numbers, set=name, file=each.path.stem))
    return pd.concat(frames, ignore_index=True)


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """A curve for each file and condition. A preference is p / (p + q) for a reading and its rival."""

    studies: tuple[Study, ...]  # first the file whose readings were dosed
    request: Experience  # for the last dose
    counts: pd.DataFrame  # `TrainingSets.counts` for each share
    scores: pd.DataFrame  # scores.csv for each share and file
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Sweep: {self.headline}>"

    def _curves(self) -> Iterator[tuple[tuple[str, ...], pd.DataFrame]]:
        """A condition that lacks the dosed readings is followed by its own first two, the second against the first."""
        for (file, condition), scores in self.scores.groupby(["file", "condition"], sort=False):
            names = list(scores["reading"].unique())
            pair = self.request.pair if set(self.request.pair) <= set(names) else tuple(names[1::-1])
            if len(pair) == 2:
                yield (file, condition, *pair), scores

    @cached_property
    def preferences(self) -> pd.DataFrame:
        """Each network's preference at each share, as a mean over distinct inputs, and the share that it really saw."""
        frames = []
        for curve, scores in self._curves():
            wide = scores.pivot_table("probability", ["share", "network", "input_id"], "reading")
            preference = (wide[curve[2]] / (wide[curve[2]] + wide[curve[3]])).groupby(["share", "network"])
            frame = preference.agg(inputs="count", preference="mean").reset_index()
            frames.append(pd.concat([pd.DataFrame([curve] * len(frame), columns=_CURVE), frame], axis=1))
        cases = self.counts.query("part == 'train'").pivot(index=["share", "network"], columns="selection")["after"]
        achieved = cases[self.request.pair[0]] / cases.sum(axis=1)
        return pd.concat(frames, ignore_index=True).join(achieved.rename("achieved"), on=["share", "network"])

    @cached_property
    def means(self) -> pd.DataFrame:
        """The mean preference at each share, with a 95% interval across networks."""
        rows = []
        for keys, each in self.preferences.groupby([*_CURVE, "share"], sort=False):
            mean = paired_t(each["preference"])
            rows.append((*keys, each["achieved"].mean(), mean.mean, *np.clip(mean.interval(), 0, 1)))
        return pd.DataFrame(rows, columns=[*_CURVE, "share", "achieved", "preference", "low", "high"])

    @cached_property
    def trends(self) -> pd.DataFrame:
        """Each curve's mean slope over networks, its plain and corrected 95% intervals, and Wilcoxon's test of it."""
        draw, rows = self.studies[0].draw, []
        overlap = len(draw.samples[0].train) / len(draw.treebank)
        for keys, each in self.preferences.groupby(_CURVE, sort=False):
            slopes = [_slope(own["achieved"], own["preference"]) for _, own in each.groupby("network")]
            mean, corrected, test = paired_t(slopes), corrected_mean(slopes, overlap=overlap), signed_rank(slopes)
            rows.append((*keys, mean.mean, *mean.interval(), *corrected.interval(), test.n, test.statistic, test.p))
        columns = ["slope", "low", "high", "corrected_low", "corrected_high", "n", "T", "p"]
        return pd.DataFrame(rows, columns=_CURVE + columns)

    def _title(self, file: str, condition: str) -> str:
        titles = {each.stimuli.path.stem: each.stimuli.title for each in self.studies}
        title = titles[file] if len(set(titles.values())) == len(titles) else file
        return f"{title}, {condition}" if condition else title

    @property
    def headline(self) -> str:
        """The ends of the first curve for the dosed reading."""
        curves = self.means[self.means["reading"] == self.request.pair[0]].groupby(_CURVE, sort=False)
        (_, condition, reading, against), curve = next(iter(curves))
        (least, first), (most, last) = curve[["share", "preference"]].to_numpy()[[0, -1]]
        return (
            f'As "{reading}" rises from {least:.0%} to {most:.0%} of the training cases, the mean preference for it'
            f' over "{against}" goes from {first:.0%} to {last:.0%}{f" in {condition}" if condition else ""}.'
        )

    def summary(self) -> dict[str, Any]:
        """The settings and the results, as JSON values."""
        study = self.studies[0]
        return {
            "format": SWEEP_FORMAT,
            "psyparse": __version__,
            "headline": self.headline,
            "notes": self.notes,
            "treebank": about(study.draw.treebank),
            "model": asdict(study.spec),
            "networks": len(study.draw.samples) - 1,
            "seed": study.seed,
            "sentences": len(study.draw.samples[0].train),
            "readings": self.request.pair,
            **{key: getattr(self.request, key) for key in ("by", "cases", "grain", "condition")},
            **{name: json.loads(getattr(self, name).to_json(orient="records")) for name in ("means", "trends")},
        }

    def findings(self) -> Findings:
        """The method, figure and tables, as a report shows them."""
        study, (reading, against) = self.studies[0], self.request.pair
        cases = self.counts.query("part == 'train'").groupby(["share", "network"])["after"].sum().mean()
        how = "moving phrases within their sentences" if self.request.by == "reattaching" else "exchanging sentences"
        text = (
            f"Each of {counted(len(study.draw.samples) - 1, study.spec.name + ' model')} was trained once for each"
            f' share, from the same sample and seed. The average training set has {cases:.1f} cases of "'
            f'{reading}" or "{against}" ({study.stimuli.title}; {self.request.grain} grain), and their proportion was'
            f" set by {how}. A preference is a reading's probability divided by the sum of it and its rival's, averaged"
            " over distinct inputs. Intervals and p speak of networks trained on this treebank, for these items; the"
            " corrected interval allows for the overlap of their samples."
        )

        def named(frame: pd.DataFrame) -> pd.DataFrame:
            curves = frame[_CURVE].itertuples(index=False)
            names = [f"{self._title(file, condition)}: {one} against {two}" for file, condition, one, two in curves]
            shown = frame.drop(columns=_CURVE).rename(columns=lambda name: _HEADINGS.get(name, name))
            return pd.concat([pd.Series(names, name="items"), shown], axis=1)

        means, x = named(self.means), f"share of {reading} in training"
        caption = f'Preference against the share of "{reading}" in training, with 95% intervals across networks.'
        points = means.rename(columns={"achieved": x}).assign(items=means["items"].map(partial(fill, width=TITLE)))
        plot = Plot(
            "curves", caption, points, x, "preference", panels="items", interval=("CI low", "CI high"), reference=0.5
        )
        slopes = (
            "Change in preference from a share of 0 to 1, by a line through each network's points. p is Wilcoxon's."
        )
        return Findings(
            f'Dose and response: the share of "{reading}" in training',
            study.stimuli.title,
            "\n\n".join([text, *self.notes]),
            tables=(
                Table("means", caption, means),
                Table("trends", slopes, named(self.trends.assign(T=self.trends["T"].map("{:g}".format))), 3),
            ),
            plots=(plot,),
        )


_HEADINGS = {"low": "CI low", "high": "CI high", "corrected_low": "corrected low", "corrected_high": "corrected high"}


def _slope(x: pd.Series, y: pd.Series) -> float:
    """Shifted so that a flat curve gives exactly 0, and no rounding error for a test to rank."""
    return float(np.cov(x, y - y.iloc[0])[0, 1] / x.var())


def _requests(stimuli: Stimuli, pair: Sequence[str], shares: Sequence[float], **keys: Any) -> dict[float, Experience]:
    """A ratio for each share. What the arguments leave open comes from the file's own ratio, then from its readings."""
    own = stimuli.experience if stimuli.experience and stimuli.experience.pair else None
    inherited = {key: value for key, value in (own.as_written() if own else {}).items() if key in keys}
    keys = inherited | {key: value for key, value in keys.items() if value is not None}
    names = list(readings_of(stimuli).get(keys.get("condition"), readings_of(stimuli)[None]))
    pair = pair or (own.pair if own else names[::-1])
    if not len(pair) == len(set(pair)) == 2:
        raise PsyparseError(
            f"{stimuli.path}: a sweep sets one reading against another, and here are {listed(pair)}.\n"
            "Name two with --readings, first the one whose share is to rise."
        )
    if not any(set(pair) <= set(trial.readings) for trial in stimuli.trials) and set(pair) <= set(names):
        raise PsyparseError(f"{stimuli.path}: no item has both of {listed(pair)}.\nName two readings of one condition.")
    if not (2 <= len(set(shares)) <= MAX_SHARES and all(0 <= share <= 1 for share in shares)):
        raise PsyparseError(f"Cannot sweep the shares {listed(shares)}.\nGive 2 to {MAX_SHARES}, each from 0 to 1.")
    readings = [each for trial in stimuli.trials for name, each in trial.readings.items() if name in pair]
    one_phrase = len({each.path for each in readings}) == 1 and all(each.anchor and not each.tag for each in readings)
    keys.setdefault("by", "reattaching" if one_phrase and "cases" not in keys else "replacing")
    ratios = {float(share): {pair[0]: share, pair[1]: 1 - share} for share in sorted(shares)}
    return {share: request for share, ratio in ratios.items() if (request := experience_of(keys | {"ratio": ratio}))}


def sweep(
    stimuli: str | Path | Stimuli,
    *also: str | Path | Stimuli,
    readings: Sequence[str] = (),
    shares: Sequence[float] = SHARES,
    by: str | None = None,
    cases: int | None = None,
    grain: str | None = None,
    condition: str | None = None,
    treebank: str | Path | Treebank | None = None,
    model: str | ModelSpec | None = None,
    networks: int | None = None,
    seed: int | None = None,
    sentences: int | None = None,
    compute: Compute | None = None,
) -> Sweep:
    """Give the first of two `readings` each share of their training cases in turn, and score the items of every file.

    Left out, `readings` are the file's second against its first, and `by` is "reattaching" where they differ only in
    site. A file's `experience:` block that sets no ratio is carried out first.
    """
    first, treebank = opened(stimuli, treebank)
    others = [opened(each, treebank)[0] for each in also]
    requests = _requests(first, readings, shares, by=by, cases=cases, grain=grain, condition=condition)
    stems = [each.path.stem for each in (first, *others)]
    if len(set(stems)) < len(stems):
        raise PsyparseError(
            f"Results go by file name, and these repeat: {listed(stems)}.\nRename one, or leave it out."
        )
    if first.experience and first.experience.pair:
        first = replace(first, experience=None)
    study = prepare(
        first, treebank=treebank, model=model, networks=networks, seed=seed, sentences=sentences, compute=compute
    )
    spec, draw, studies = study.spec, replace(study.draw, samples=study.draw.samples[1:]), [study]
    if not spec.probabilities:
        raise NotApplicableError(f"{spec.name} gives ranks, and a sweep needs probabilities.\nChoose another model.")
    if not draw.samples:
        raise NotApplicableError("A sweep is made of replication networks, and --networks is 0.\nAsk for 2 or more.")
    for other in others:
        plain = replace(other, experience=None)
        studies.append(prepare(plain, treebank=draw.treebank, model=spec, networks=0, seed=study.seed, compute=compute))
        draw = without_items(draw, other, spec.empties)
    sets, counts = {}, []
    for share, request in requests.items():
        dosed = apply(request, study.stimuli, draw, empties=spec.empties)
        assert isinstance(dosed, TrainingSets)
        sets[share] = jobs_for(dosed, spec)
        counts.append(dosed.counts.assign(share=share))
    table = pd.concat(counts, ignore_index=True)
    doses = table.query("part == 'train'").groupby(["network", "selection"])["after"].nunique()
    if doses.min() < 2:
        raise NotApplicableError(
            f"Network {doses.idxmin()[0]} would get the same cases at every share, which lie too close for whole cases."
            "\nSpread the shares, or take a coarser grain."
        )
    scores = score_sets(sets, *(each.stimuli for each in studies), compute=compute)
    notes = [*draw.notes]
    notes += [f"{each.stimuli.path.name}: {note}" for each in studies for note in each.notes if note not in draw.notes]
    notes += [f"The experience block of {each.path.name} was not used." for each in others if each.experience]
    if not spec.epochs:
        notes.append(f"{spec.name} learns nothing from the training set, so it does not follow the dose.")
    return Sweep(tuple(studies), request, table, scores.rename(columns={"set": "share"}), tuple(dict.fromkeys(notes)))
