"""A table of results as people read it. Files and Python keep the columns' short names."""

import re
from collections.abc import Callable

import pandas as pd

from ..bias.methods import METHODS, method_title
from ..bias.metrics import METRICS
from ..bias.wordlists import SHIPPED
from ..datasets.titles import dataset_title, grouping_title
from ..detectors.card import Card
from ..detectors.kinds import KINDS
from ..detectors.store import model_title, shipped_models
from ..embeddings.catalogue import embedding_title
from ..training.remedies import REMEDIES

ERROR_TITLES = {"fp": "Non-hate posts flagged", "fn": "Hate missed"}
_TERMS = {"": "Intercept", "group": "Gap", "variant": "Change", "group:variant": "Change in a gap"}
_DEBIASED = re.compile(rf"(.+?)-({'|'.join(METHODS)})")

# fmt: off
HEADINGS = {name: metric.label for name, metric in METRICS.items()} | {
    "dataset": "Data set", "by": "Grouped by", "variant": "Version", "outcome": "Error",
    "kind": "Test", "other": "Compared with", "reference": "Reference group", "label": "Truth",
    "p_hate": "Probability of hate", "n": "Posts", "n_hate": "Hateful posts",
    "n_non_hate": "Non-hate posts", "fp": "False flags", "fn": "Misses",
    "fp_verdicts": "Verdicts on non-hate", "fn_verdicts": "Verdicts on hate",
    "fpr": "Non-hate flagged", "fnr": "Hate missed", "fp_note": "Note on false flags",
    "fn_note": "Note on misses", "fped": "FPED", "fned": "FNED", "rate": "Error rate",
    "other_rate": "The other's rate", "rate_before": "Rate before",
    "other_rate_before": "The other's rate before", "coef": "Log-odds", "low": "Interval from",
    "high": "Interval to", "p": "p", "p_adjusted": "Corrected p", "closed": "Share of gap closed",
    "how": "Larger cause", "cost": "Macro-F1 lost", "macro_f1": "Macro-F1", "auc": "AUC",
    "subgroup_auc": "Subgroup AUC", "bpsn_auc": "BPSN AUC", "bnsp_auc": "BNSP AUC",
    "jigsaw": "Jigsaw's score", "flip_posts": "Posts swapped", "flip_rate": "Verdicts that flip",
    "flip": "Verdicts that flip", "f1_hate": "F1 on hate", "f1_non_hate": "F1 on non-hate",
    "non_hate": "Non-hate", "beats": "Clearly above", "units": "Points fitted",
    "simlex": "SimLex-999", "wordsim": "WordSim-353", "probe": "Still recoverable",
    "strength": "λ", "names_group": "Names a group", "contribution": "Push",
}
# fmt: on
_ENDINGS = {"low": "from", "high": "to", "sd": "standard deviation"}
_SHARE = re.compile(
    r"(f[pn]r|gap|flip)(_low|_high)?|(other_|flip_)?rate(_before)?|closed|recall|threshold"
)


def heading(column: str) -> str:
    stem, _, ending = column.rpartition("_")
    if column in HEADINGS:
        return HEADINGS[column]
    if stem and ending in _ENDINGS:
        return f"{heading(stem)}, {_ENDINGS[ending]}"
    if column.startswith("paper_"):
        return f"{heading(column.removeprefix('paper_'))}, in the paper"
    return column[:1].upper() + column[1:].replace("_", " ")


def is_share(column: str) -> bool:
    """Whether the column reads best in per cent."""
    return bool(_SHARE.fullmatch(column))


def variant_title(name: str) -> str:
    """A model, or one of a study's versions of a model: debiased, remedied or both."""
    if name == "none":
        return "Baseline"
    if (title := model_title(name)) != name:
        return title
    if name in REMEDIES:
        return REMEDIES[name].title
    if "+" in name and (parts := name.rsplit("+", 1))[1] in REMEDIES:
        return " and ".join(map(variant_title, parts))
    if (found := _DEBIASED.fullmatch(name)) and found[1] in SHIPPED:
        return f"{method_title(found[2])} {found[1]} debiasing"
    return name


def basis_title(card: Card) -> str:
    """What a model reads posts through, and how it was debiased or remedied."""
    recipe, source = card.recipe, card.basis.partition(", ")[0]
    parts = [embedding_title(source)]
    if recipe.debias != "none" and card.name not in shipped_models():  # whose titles say it
        parts.append(f"{method_title(recipe.debias)} debiasing of {recipe.bias}")
    if recipe.remedy:
        parts.append(variant_title(recipe.remedy))
    return " · ".join(parts)


def _known(titles: dict[str, str]) -> Callable[[str], str]:
    return lambda name: titles.get(name, name)


_CELLS: dict[str, Callable[[str], str]] = {
    "dataset": dataset_title,
    "by": grouping_title,
    "embedding": embedding_title,
    "method": method_title,
    "model": lambda name: KINDS[name].label if name in KINDS else model_title(name),
    "variant": variant_title,
    "baseline": variant_title,
    "beats": lambda names: ", ".join(map(model_title, names.split(", "))),
    "outcome": _known(ERROR_TITLES),
    "kind": _known(_TERMS),
    "metric": _known(HEADINGS),
    "measure": _known(HEADINGS),
}


def cell_title(column: str, name: str) -> str:
    return _CELLS.get(column, str)(name)


def with_titles(table: pd.DataFrame) -> pd.DataFrame:
    """With each data set, model, method and so on under its proper name."""
    named = {
        column: table[column].map({name: title(name) for name in table[column].dropna().unique()})
        for column, title in _CELLS.items()
        if column in table
    }
    return table.assign(**named).drop(columns="term", errors="ignore")
