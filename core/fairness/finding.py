"""What an audit does and does not support, in one sentence."""

import pandas as pd

from ..errors import listed

ALPHA = 0.05
_ERRORS = {"fp": "non-hate posts are flagged", "fn": "hate is missed"}


def finding(terms: pd.DataFrame) -> str:
    """About the variants' gaps if there are variants, and else about the groups."""
    changes = terms[terms["kind"] == "group:variant"]
    asked = changes if len(changes) else terms[terms["kind"] == "group"]
    tested = asked.dropna(subset="p")
    if tested.empty:
        same = (asked["note"] == "the same verdicts").any()
        return (
            "The detectors give the same verdicts, so there is no difference to test."
            if same
            else "There are too few posts or errors to compare any two groups."
        )
    clear = tested[tested["p_adjusted"] < ALPHA].sort_values("p")
    untested = len(asked) - len(tested)
    open_ = f"; {untested} more had too few posts or errors" if untested else ""
    if clear.empty:
        what = "change in a gap" if len(changes) else "gap"
        return (
            f"This data shows no clear {what} between groups, which is not proof that there is "
            f"none ({len(tested)} tested{open_})."
        )
    top = clear.iloc[0]
    alike = clear[
        (clear["outcome"] == top["outcome"])
        & (clear["variant"] == top["variant"])
        & (clear["coef"] * top["coef"] > 0)
    ]
    who, way = listed(alike["group"], 4), "more" if top["coef"] > 0 else "less"
    claim = f"{_ERRORS[top['outcome']]} {way} often for {who} than for {top['reference']}"
    if len(changes):
        claim = (
            f"going from {top['baseline']} to {top['variant']}, {_ERRORS[top['outcome']]} {way} "
            f"often for {who}, relative to {top['reference']}"
        )
    return (
        f"The data shows that {claim}, though not why ({len(clear)} of {len(tested)} "
        f"differences are clear{open_})."
    )
