"""p-values for people to read. Rounded like other figures, a small one would read as 0."""

import pandas as pd

P_COLUMNS = ("p", "p_adjusted")


def p_as_text(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else f"{p:.1g}"


def with_readable_p(table: pd.DataFrame) -> pd.DataFrame:
    names = [name for name in P_COLUMNS if name in table and table[name].dtype.kind == "f"]
    return table.assign(**{name: table[name].map(p_as_text, na_action="ignore") for name in names})
