"""Which way would a reader first attach this word?

The public API. Each name is imported on first use, so that `import psyparse` and `psyparse --help` stay quick.
"""

import importlib
from typing import Any

__version__ = "0.1.0"

_PUBLIC = {
    "errors": "PsyparseError",
    "treebank": "Tree Treebank load_treebank load_scheme normalise parse_tree standard_split",
    "grammar.paths": "Path Step derive frontier increments join rebuild",
    "grammar.attachments": "Attachments attachments_of",
    "grammar.forests": "Forests Grammar",
    "search": "Pattern SearchResult compile_pattern",
    "search.census": "describe_treebank",
    "models.catalog": "MODELS ModelSpec model_spec",
    "models.ranker": "Ranker load_model",
    "stimuli": "Checked Imported Reading Stimuli check import_stimuli init_study json_schema load_stimuli",
    "parser.able": "cannot_parse",
    "parser.measures": "Parse parse score_parser surprisal",
    "parser.recursion": "LeftRecursion",
    "parser.text": "split_sentences",
    "experiments.annotate": "propose",
    "experiments.annotated_file": "Annotated annotate",
    "experiments.garden_path": "GardenPath",
    "experiments.inference": "Inference infer",
    "experiments.compute": "Compute",
    "experiments.samples": "Draw Sample draw_samples",
    "experiments.replication": "Network accuracy_table jobs_for train_jobs train_networks",
    "experiments.evaluation": "Evaluation evaluate split_of train",
    "experiments.run": "RunResult run",
    "report.bundles": "Rerun bundle rerun",
    "experiments.selection": "Selection ambiguous anywhere at_site by_pattern by_sites unambiguous",
    "experiments.manipulations": "TrainingSets reattach remove replace reverse set_ratio",
    "experiments.held_out": "HeldOut hold_out",
    "experiments.training_sets": "Sampled sample",
    "experiments.sweeps": "Sweep score_sets sweep",
    "report.training_sets": "write_sets",
    "report.sweeps": "write_sweep",
    "experiments.findings": "Comparison Findings NotApplicableError Plot Table",
    "experiments.settings": "Settings",
    "experiments.criteria": "close_number close_share forest_note judged reliably_greater same_order same_sign"
    " unpublished",
    "experiments.decisions": "Decisions decide error_reduction",
    "experiments.sparseness": "PowerLaw grammar_growth seen_trees",
    "experiments.analyses": "Replication list_analyses replicate",
    "report": "notebook_html summary write_index write_report",
    "report.findings": "write_replication",
    "cli.replicate": "run_script",
}
_MODULES = {name: module for module, names in _PUBLIC.items() for name in names.split()}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'psyparse' has no attribute {name!r}")
    return getattr(importlib.import_module(f"psyparse.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
