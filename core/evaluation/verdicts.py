"""A detector's verdicts as plain records, for every interface. It does not wait for pandas."""

from collections.abc import Sequence
from typing import Any

from ..detectors.protocol import Detector, sigmoid, verdicts
from ..errors import HatelensError
from ..progress import Progress, silent
from ..text.words import is_blank

Record = dict[str, Any]


def verdict_records(
    detector: Detector, texts: Sequence[str], explain: bool, progress: Progress = silent
) -> list[Record]:
    """For each text, `prediction` and `p_hate`; with `explain`, `constant` and `words` too.

    A blank text has None for each.
    """
    rows = [row for row, text in enumerate(texts) if not is_blank(text)]
    filled = [texts[row] for row in rows]
    columns: dict[str, list] = {}
    if explain:
        explanations = detector.explain(filled, progress)
        p_hate = sigmoid([e.logit for e in explanations])
        columns = {
            "constant": [float(e.constant) for e in explanations],
            "words": [e.records() for e in explanations],
        }
    else:
        p_hate = detector.predict(filled, progress)
    columns = {"prediction": verdicts(p_hate).tolist(), "p_hate": p_hate.tolist(), **columns}
    records: list[Record] = [dict.fromkeys(columns) for _ in texts]
    for name, values in columns.items():
        for row, value in zip(rows, values, strict=True):
            records[row][name] = value
    return records


def require_texts(texts: Sequence[str]) -> None:
    if not texts or any(map(is_blank, texts)):
        raise HatelensError("The text is empty. Type a post to classify.")
