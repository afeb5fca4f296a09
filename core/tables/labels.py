"""What the labels in a user's table mean."""

from collections.abc import Sequence

import pandas as pd

from ..errors import HatelensError, listed
from .reading import REVIEW_MARK, as_numbers, find_column, likely_columns

HATE, OFFENSIVE, NEITHER = "hate", "offensive", "neither"
LABEL_THRESHOLD = 0.5
DECISION = "decision"  # the labels in a review's download
LABEL_COLUMNS = (
    "label",
    "is_hate",
    "hate",
    "hateful",
    "hate_speech",
    "label_gold",
    "toxic",
    "class",
)

_WORDS = {
    **dict.fromkeys(["hate", "hateful", "hatespeech"], HATE),
    **dict.fromkeys(["offensive", "off", "abusive", "toxic"], OFFENSIVE),
    **dict.fromkeys(
        ["neither", "normal", "none", "neutral", "not", "ok", "clean", "fine"], NEITHER
    ),
}
_WORDS |= {
    no + word: NEITHER for no in ("no", "non", "not") for word in _WORDS if _WORDS[word] != NEITHER
}
_FLAGS = dict.fromkeys(["1", "true", "yes"], HATE) | dict.fromkeys(["0", "false", "no"], NEITHER)
_UNSURE = {
    "", "-", "?", "na", "n/a", "#n/a", "nan", "null", "unsure", "notsure", "unclear", "uncertain",
    "undecided", "unknown", "ambiguous", "maybe", "tie", "skip", "skipped", "idk", "idk/skip",
    "dontknow", "don'tknow", "don’tknow", "unlabelled", "unlabeled",
}  # fmt: skip


def plain_cells(cells: pd.Series) -> pd.Series:
    """Cells without their letter case, spacing, hyphens, full stop, or a spreadsheet's `.0`."""
    text = cells.astype("string").fillna("").str.normalize("NFKC").str.lower().str.strip()
    return text.str.replace(r"[.,]0*$|\s|\b[-_]\b|_", "", regex=True)


def label_columns(table: pd.DataFrame) -> Sequence[str]:
    """The names that the column of labels may have. A review's decisions overrule older labels."""
    reviewed = find_column(table, [REVIEW_MARK]) or not likely_columns(table.columns, LABEL_COLUMNS)
    return [DECISION] if reviewed and find_column(table, [DECISION]) else LABEL_COLUMNS


def known_grades(labels: pd.Series) -> pd.Series:
    """Each label's grade; "" for one that means unsure, and missing for an unknown one."""
    return plain_cells(labels).map(_WORDS | dict.fromkeys(_UNSURE, ""))


def are_flags(labels: pd.Series) -> bool:
    return bool(plain_cells(labels.astype("string").drop_duplicates()).isin(_FLAGS).all())


def are_shares(labels: pd.Series) -> bool:
    """Whether the labels are numbers with fractions, such as the share of raters who said hate."""
    distinct = labels.astype("string").drop_duplicates()
    numbers = as_numbers(distinct[~plain_cells(distinct).isin(_UNSURE)])
    return bool(numbers.notna().sum() >= numbers.isna().sum() and (numbers % 1 > 0).any())


def grade(
    labels: pd.Series, hate_labels: Sequence[str] = (), threshold: float | None = None
) -> pd.Series:
    """Each label as hate, offensive or neither; missing where it is blank or unsure.

    Shares are hate from `threshold` up. A label whose meaning is open is an error.
    """
    if hate_labels and threshold is not None:
        raise HatelensError(
            "Name the labels that mean hate (--hate-label) or give a share (--label-threshold), "
            "but not both."
        )
    plain = plain_cells(labels)
    named = set(plain_cells(pd.Series(list(hate_labels))))
    decided = ~plain.isin(_UNSURE - named)
    if not decided.any():
        raise HatelensError(f"No post has a label under {labels.name}. Fill that column in.")
    if named and are_shares(labels) and as_numbers(labels).max() <= 1:
        raise HatelensError(
            "These labels are shares, so name none of them as hate (--hate-label). A share of 0.5 "
            "or more is hate, unless you give another (--label-threshold)."
        )
    if named:
        grades = _by_names(labels, plain, named)
    elif threshold is not None or are_shares(labels):
        grades = _by_shares(labels, decided, LABEL_THRESHOLD if threshold is None else threshold)
    else:
        # A number under "class" is a code, not a yes or no: Davidson's 0 is hate.
        grades = plain.map(_WORDS if str(labels.name).lower() == "class" else _WORDS | _FLAGS)
        if grades[decided].isna().any():
            raise HatelensError(
                "It is not clear which of these labels mean hate: "
                f"{listed(labels[decided & grades.isna()].astype(str).unique())}. "
                "Name those that do (--hate-label)."
            )
    return grades.where(decided)


def _by_names(labels: pd.Series, plain: pd.Series, named: set[str]) -> pd.Series:
    """The named labels are hate, and so is any other way of writing `hate`, or a named `yes`."""
    if absent := named - set(plain):
        raise HatelensError(
            f"No post is labelled {listed(absent)}; "
            f"the labels are: {listed(labels.astype(str).unique())}."
        )
    hate = plain.isin(named) | plain.map(_WORDS).eq(HATE)
    if any((_WORDS | _FLAGS).get(name) == HATE for name in named):
        hate |= plain.map(_FLAGS).eq(HATE)
    return hate.map({True: HATE, False: NEITHER})


def _by_shares(labels: pd.Series, decided: pd.Series, threshold: float) -> pd.Series:
    if not 0 < threshold <= 1:
        raise HatelensError(
            f"The share that counts as hate (--label-threshold) is {threshold:g}. "
            "Give one above 0, and up to 1."
        )
    shares = as_numbers(labels)
    if (wrong := decided & ~shares.between(0, 1)).any():
        raise HatelensError(
            f"Post {wrong.argmax() + 1} is labelled '{listed(labels[wrong].head(1))}'. "
            "Labels that are shares must be numbers from 0 to 1."
        )
    return (shares >= threshold).map({True: HATE, False: NEITHER})


def label_notes(
    labels: pd.Series, grades: pd.Series, positive: str, threshold: float | None = None
) -> list[str]:
    """What was counted as what, and what was left out, with the number of posts for each."""
    typed = labels.astype("string").fillna("").str.strip().replace("", "blank")
    kept = grades.notna()
    hate = binary(grades.fillna(NEITHER), positive) == 1

    def counted(rows: pd.Series) -> str:
        counts = typed[rows].value_counts()
        return listed(f"{label[:40]} ({n:,})" for label, n in counts.items()) or "nothing"

    if threshold is not None or are_shares(labels):
        lowest = LABEL_THRESHOLD if threshold is None else threshold
        notes = [
            f"Counted as hate: shares of {lowest:g} or more ({hate.sum():,}). "
            f"Counted as non-hate: lower ones ({(kept & ~hate).sum():,})."
        ]
    else:
        notes = [f"Counted as hate: {counted(hate)}. Counted as non-hate: {counted(kept & ~hate)}."]
    if not kept.all():
        notes.append(f"Rows with no clear label, left out: {counted(~kept)}.")
    return notes


def binary(grades: pd.Series, positive: str) -> pd.Series:
    """1 for hate and, if that is the positive class, for offensive too."""
    assert grades.notna().all(), "Rows with no grade must be left out first."
    return (grades == HATE if positive == HATE else grades != NEITHER).astype(int)
