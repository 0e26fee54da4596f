"""Preference against the share of high relative clauses in training, for relative clauses and for PPs."""

from dataclasses import replace

import numpy as np

import psyparse as pp
from psyparse.stats import bounded


def analyse(settings: pp.Settings) -> pp.Findings:
    spec = settings.spec("sturt2003")
    clauses, phrases = (settings.run(name, spec).stimuli for name in ("rc_attachment", "pp_to_np"))
    same = {"treebank": settings.treebank, "model": spec, "networks": settings.networks, "seed": settings.seed}
    sweep = pp.sweep(clauses, phrases, readings=("high", "low"), by="reattaching", compute=settings.compute, **same)
    own, other = sweep.trends.itertuples()
    ends = sweep.means.groupby("file", sort=False).preference.agg(["first", "last"])
    direct, transfer = (f"{bounded(first)} to {bounded(last)}" for first, last in ends.to_numpy())
    test = "Wilcoxon, over networks' slopes"
    comparisons = (
        pp.unpublished("High relative clauses from none to all: preference for them", direct, own.p, test),
        pp.same_sign(
            "High relative clauses from none to all: preference for high PPs",
            "a small but reliable effect",
            transfer,
            other.slope,
            np.nan if other.n < 6 else np.nan_to_num(other.p, nan=1),  # a flat curve has no p
            test,
        ),
    )
    return replace(
        sweep.findings(),
        title="Dose and response: high relative clauses in training",
        source="After Sturt, Costa, Lombardo & Frasconi (2003), section 5.3.2",
        comparisons=comparisons,
    )


if __name__ == "__main__":
    pp.run_script(__file__)
