import pandas as pd

from core.cli.output import show_table
from core.tables.writing import to_csv, to_latex

TERMS = pd.DataFrame({"coef": [0.0003] * 4, "p": [0.0003, 3.8e-15, 0.25, None]})


def test_a_small_p_is_never_shown_as_zero(capsys):
    rows = to_latex(TERMS).decode().splitlines()[4:8]
    assert rows == [rf"0.000 & {p} \\" for p in ("0.0003", "4e-15", "0.250", "")]
    show_table(TERMS)
    assert "4e-15" in capsys.readouterr().out
    assert b"3.8e-15" in to_csv(TERMS)
