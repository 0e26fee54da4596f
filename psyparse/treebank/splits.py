"""The conventional divisions of well-known treebanks."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

from psyparse.treebank.bank import Treebank


def standard_split(treebank: Treebank) -> tuple[Treebank, Treebank | None, Treebank] | None:
    """The parts to train, validate and test on, or None for a treebank with no conventional split.

    ==================  ===============  ==========  ===============
    treebank            train            validation  test
    ==================  ===============  ==========  ===============
    the WSJ sample      files 0001-0159  none        files 0160-0199
    the whole WSJ       sections 2-21    section 24  section 23
    CRAFT, with `ids/`  the makers' lists
    ==================  ===============  ==========  ===============
    """
    stems = {file: PurePosixPath(file).name.partition(".")[0].lower() for file in set(treebank.files)}
    if treebank.id_lists:
        parts = [set(treebank.id_lists.get(part, ())) for part in ("train", "dev", "test")]
    else:
        numbers = {stem: int(stem[4:]) for stem in stems.values() if re.fullmatch(r"wsj_\d{4}", stem)}
        whole = any(number >= 200 for number in numbers.values())
        if not whole and len(numbers) < len(stems):
            return None
        ranges = (
            [range(200, 2200), range(2400, 2500), range(2300, 2400)] if whole else [range(160), (), range(160, 200)]
        )
        parts = [{stem for stem, number in numbers.items() if number in span} for span in ranges]
    train, validation, test = (
        treebank.select(at for at, file in enumerate(treebank.files) if stems[file] in part) for part in parts
    )
    return (train, validation or None, test) if train and test else None
