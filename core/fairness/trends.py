"""Do error rates follow an embedding's bias? Sun's Tables 4 and 5.

Each function takes a row for each embedding and method: `embedding`, `fairness` (a metric, signed
so that higher is fairer), `errors` and `n`.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from .contrasts import estimate, no_estimate
from .rates import TOO_FEW


def trend(units: pd.DataFrame, reference: pd.DataFrame | None, wald: bool) -> dict[str, Any]:
    """The slope of the log-odds of error on fairness; with a `reference`, less that group's.

    The paper's binomial GLM counts each post as evidence. But a metric varies by embedding and
    method alone, so by default those are the observations, each embedding with its own intercept:
    a better embedding makes fewer errors, whatever its bias.
    """
    import statsmodels.api as sm

    sides = [units] if reference is None else [units, reference]
    extreme = any(((side["errors"] == 0) | (side["errors"] == side["n"])).any() for side in sides)
    if units.empty or (wald and extreme):
        return no_estimate(f"{TOO_FEW} errors")
    levels = np.ones((len(units), 1)) if wald else pd.get_dummies(units["embedding"], dtype=float)
    design = np.column_stack([units["fairness"], levels])
    if (
        np.linalg.matrix_rank(design, 1e-6) < design.shape[1]
        or len(design) + wald <= design.shape[1]
    ):
        return no_estimate(f"{TOO_FEW} distinct variants")
    signs = np.array([1, -1])[: len(sides)]
    if wald:
        counts = (np.column_stack([side["errors"], side["n"] - side["errors"]]) for side in sides)
        fits = [sm.GLM(count, design, sm.families.Binomial()).fit() for count in counts]
        return estimate(
            signs @ [fit.params[0] for fit in fits], sum(fit.bse[0] ** 2 for fit in fits)
        )
    half = 0.5 if extreme else 0  # as in Firth's method
    odds = [logit((side["errors"] + half) / (side["n"] + 2 * half)) for side in sides]
    fit = sm.OLS(signs @ odds, design).fit()
    if fit.bse[0] < 1e-9:
        return no_estimate("no scatter to test against")
    return estimate(fit.params[0], fit.bse[0] ** 2, fit.df_resid)
