"""Which of another system's predictions are flags. The labels settle what a flag is."""

from collections.abc import Sequence

import pandas as pd

from ..errors import HatelensError, listed
from ..tables.labels import HATE, OFFENSIVE, binary, grade, plain_cells


def positive_class(grades: pd.Series, wanted: str | None) -> str:
    """Hate alone, unless `offensive` is asked for or is all that the labels know."""
    found = set(grades)
    return OFFENSIVE if OFFENSIVE in found and HATE not in found else wanted or HATE


def read_flags(
    said: pd.Series,
    labels: pd.Series,
    grades: pd.Series,
    hate_labels: Sequence[str],
    wanted: str | None,
) -> tuple[pd.Series, str]:
    """1 or 0 for each row that has a verdict, and a note on what was counted as a flag."""
    verdicts = grade(_decoded(said, labels, grades) if hate_labels else said).dropna()
    found = set(verdicts)
    if not wanted and OFFENSIVE in found and HATE not in found and OFFENSIVE not in set(grades):
        raise HatelensError(
            f"Row {verdicts.eq(OFFENSIVE).idxmax() + 1} is predicted offensive, none is predicted "
            "hate, and no label is offensive. Say whether offensive counts as hate (--positive "
            "offensive) or as non-hate (--positive hate)."
        )
    flags = binary(verdicts, positive_class(grades, wanted))
    typed = said[flags.index].astype("string").str.strip()
    flagged, passed = (listed(typed[flags == flag].unique()) or "nothing" for flag in (1, 0))
    return flags.astype(float), f"Predictions counted as flags: {flagged}. As no flag: {passed}."


def _decoded(said: pd.Series, labels: pd.Series, grades: pd.Series) -> pd.Series:
    """Predictions that are written in the labels' own codes, as words.

    A column of 0 and 1 is no and yes, unless those two are the labels' only codes.
    """
    plain = plain_cells(said)
    meanings = dict(zip(plain_cells(labels[grades.index]), grades, strict=True))
    numbers = set(plain[plain.str.fullmatch(r"-?\d+")])
    if numbers <= {"0", "1"} and (len(meanings) > 2 or not numbers <= set(meanings)):
        meanings |= {"0": "no", "1": "yes"}
    else:
        meanings = dict.fromkeys(numbers, "no") | meanings
    return plain.map(meanings).fillna(said.astype("string"))
