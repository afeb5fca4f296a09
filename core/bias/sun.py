"""The figures that Sun et al. published, to set beside ours."""

import pandas as pd

from ..workspace.files import ASSETS


def sun_table(embedding: str, bias: str) -> tuple[str, pd.DataFrame]:
    """Table 1 for an embedding or, if the paper did not test it, for the one most like it."""
    table = pd.read_csv(ASSETS / "sun-table-1.csv")
    names = list(table["embedding"].unique())
    name = next((n for n in names if n.split("-")[0] in embedding), names[0])
    rows = table[(table["embedding"] == name) & (table["bias"] == bias)]
    return name, rows[["method", "mac", "ba", "rnsa"]].set_axis(
        ["Debiasing", "MAC", "BA", "RNSA"], axis=1
    )
