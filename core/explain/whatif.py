"""What if the post had named another group?"""

import pandas as pd

from ..detectors.protocol import Detector
from ..text.identities import find_mentions, groups, swap


def named_groups(text: str) -> list[str]:
    return list(dict.fromkeys(mention.group.name for mention in find_mentions(text)))


def what_if(detector: Detector, text: str, named: str | None = None) -> pd.DataFrame:
    """`group`, `text`, `p_hate` and `original`, with each group in place of the one `named`.

    By default that is the first in the text. A text that names none gives no rows.
    """
    named = named or next(iter(named_groups(text)), None)
    mentions = [mention for mention in find_mentions(text) if mention.group.name == named]
    rows = [
        (g.name, text if g.name == named else swap(text, mentions, g)) for g in groups() if mentions
    ]
    table = pd.DataFrame(rows, columns=["group", "text"])
    table = table.assign(
        p_hate=detector.predict(table["text"].tolist()), original=table["group"] == named
    )
    return table.sort_values("p_hate", ascending=False, ignore_index=True)
