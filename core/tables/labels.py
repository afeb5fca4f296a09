"""What the labels in a user's table mean."""

from collections.abc import Sequence

import pandas as pd

from ..errors import HatelensError, listed

HATE, OFFENSIVE, NEITHER = "hate", "offensive", "neither"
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
    **dict.fromkeys(["neither", "normal", "none", "neutral", "not", "ok", "clean"], NEITHER),
}
_WORDS |= {
    no + word: NEITHER for no in ("no", "non", "not") for word in _WORDS if _WORDS[word] != NEITHER
}
_FLAGS = dict.fromkeys(["1", "true", "yes"], HATE) | dict.fromkeys(["0", "false", "no"], NEITHER)


def plain_cells(cells: pd.Series) -> pd.Series:
    """Cells without their letter case, spacing, hyphens, or a spreadsheet's `.0`."""
    text = cells.astype("string").fillna("").str.lower().str.strip()
    return text.str.replace(r"[.,]0+$|\s|\b[-_]\b|_", "", regex=True)


def grade(labels: pd.Series, hate_labels: Sequence[str] = ()) -> pd.Series:
    """Each label as hate, offensive or neither. One whose meaning is open is an error."""
    plain = plain_cells(labels)
    if (plain == "").any():
        first = int((plain == "").to_numpy().argmax()) + 1
        raise HatelensError(
            f"Post {first} has no label. Label every post, or remove those without."
        )
    if hate_labels:
        wanted = set(plain_cells(pd.Series(list(hate_labels))))
        if wanted - set(plain):
            raise HatelensError(
                f"No post is labelled {listed(wanted - set(plain))}; "
                f"the labels are: {listed(labels.unique())}."
            )
        return plain.isin(wanted).map({True: HATE, False: NEITHER})
    # A number under "class" is a code, not a yes or no: Davidson's 0 is hate.
    known = _WORDS if str(labels.name).lower() == "class" else _WORDS | _FLAGS
    if not plain.isin(known).all():
        raise HatelensError(
            f"It is not clear which of these labels mean hate: {listed(labels.unique())}. "
            "Name them (--hate-label)."
        )
    return plain.map(known)


def binary(grades: pd.Series, positive: str) -> pd.Series:
    """1 for hate and, if that is the positive class, for offensive too."""
    return (grades == HATE if positive == HATE else grades != NEITHER).astype(int)
