"""A study's tables, numbered as Sun et al. number theirs."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from ..bias.methods import debias
from ..bias.metrics import HEADLINE, measure_bias
from ..datasets.groups import TARGET
from ..detectors.kinds import KINDS
from ..embeddings.catalogue import load_embedding
from ..errors import HatelensError
from ..evaluation.predictions import BY, groupings_in
from ..evaluation.quality import class_f1, quality_scores, ranking_scores
from ..fairness.audit import audit, moved
from ..fairness.contrasts import adjusted
from ..fairness.regression import CHANGE
from ..fairness.table import read_predictions
from ..training.remedies import REMEDIES
from ..workspace.folders import Workspace
from .config import Config, GridModel
from .trends import trend_tables

_MARKS = "In its plots, lines are 95% intervals, and a solid mark is clear after correction."
# fmt: off
TABLES = {
    "results": ("Every model's scores", "Each model is scored on its data set's test split."),
    "trade-offs": ("Gaps against quality", "The baseline's clearest gap between two groups, under "
                   "each version of the model. All versions catch the same share of hate."),
    "overall": ("Fairness over all groups", "Each version's error rates, and measures that sum up "
                "its gaps between groups."),
    "table-1": ("Table 1. Bias in the embeddings", "For MAC, 1 is fair. For the rest, 0 is."),
    "table-2": ("Table 2. Author bias", "A logistic regression of errors on the author's group or "
                "the text's dialect. Above 0 is more errors than the reference group. " + _MARKS),
    "table-3": ("Table 3. Target bias", "A logistic regression of missed hate on the group "
                "attacked. Above 0 is more hate missed than for the reference group. " + _MARKS),
    "table-4": ("Table 4. Error rates against bias", "A regression of each error rate on the "
                "embedding's bias. Below 0, a fairer embedding makes fewer such errors."),
    "table-5": ("Table 5. Gaps against bias", "A regression of each group's missed hate on the "
                "embedding's bias. Below 0, a fairer embedding misses less of this group's hate, "
                "relative to the reference group."),
    "table-6": ("Table 6. Posts that moved to hate", "Hateful posts whose mean score rose most."),
    "table-8": ("Table 8. F1 by class", "The mean over seeds, and its standard deviation."),
    "rates": ("Error rates by group", "Over all seeds, with 95% intervals."),
}
# fmt: on
SERIES = ["dataset", "model", "embedding", "encoder"]  # whose variants are compared
CELL = [*SERIES, "variant", "run"]
MOST_MOVED = 5


def describe(model: GridModel) -> dict[str, str | int]:
    recipe, takes = model.recipe, KINDS[model.recipe.kind].options
    return {
        "model": model.label,
        "embedding": Path(recipe.embedding).name if "embedding" in takes else "",
        "encoder": recipe.encoder if "encoder" in takes else "",
        "variant": model.variant,
        "run": recipe.seed,
    }


def tabulate_study(
    config: Config, models: list[GridModel], predictions: pd.DataFrame, workspace: Workspace
) -> dict[str, pd.DataFrame]:
    """The tables that have any rows."""
    results = pd.DataFrame(
        dict(zip(CELL, key, strict=True))
        | {"n": len(cell), **quality_scores(cell), **ranking_scores(cell), **class_f1(cell)}
        for key, cell in predictions.groupby(CELL, sort=False)
    )
    f1 = results.groupby(CELL[:-1], sort=False)[["f1_hate", "f1_non_hate"]].agg(["mean", "std"])
    tables = {
        "results": _beside_published(results.rename(columns={"run": "seed"}), config),
        "table-1": embedding_bias(config, models, workspace),
        "table-8": f1.set_axis(
            ["hate", "hate_sd", "non_hate", "non_hate_sd"], axis=1
        ).reset_index(),
    }
    parts: dict[str, list[pd.DataFrame]] = {}
    for key, series in predictions.groupby(SERIES, sort=False):
        for name, table in _audits(series, config):
            labels = pd.DataFrame(dict(zip(SERIES, key, strict=True)), table.index)
            parts.setdefault(name, []).append(labels.join(table))
    tables |= {name: pd.concat(found, ignore_index=True) for name, found in parts.items()}
    tables |= _corrected_together({n: tables[n] for n in ("table-2", "table-3") if n in tables})
    if len(tables["table-1"]):
        tables |= trend_tables(predictions, tables, config.wald)
    return {name: _without_blanks(tables[name]) for name in TABLES if len(tables.get(name, ()))}


def embedding_bias(config: Config, models: list[GridModel], workspace: Workspace) -> pd.DataFrame:
    protocol, rows = "paper" if config.split_protocol == "sun" else "default", []
    for model in models:
        recipe, about = model.recipe, describe(model)
        biases = config.biases if recipe.debias == "none" else [recipe.bias]
        is_first = recipe.seed == config.seeds[0] and not recipe.remedy
        for bias in biases if about["embedding"] and is_first else []:
            vectors = load_embedding(recipe.embedding, workspace=workspace)
            vectors = debias(
                vectors,
                bias,
                recipe.debias,
                recipe.k,
                recipe.strength,
                protocol,
                recipe.frequent,
                workspace=workspace,
            )
            try:
                values = measure_bias(vectors, bias, protocol, HEADLINE, workspace=workspace)[
                    "value"
                ].astype(float)
            except HatelensError:  # it lacks the list's words, which its failed cells report
                continue
            names = {"bias": Path(bias).stem.lower(), "method": recipe.debias}
            rows.append(
                {key: about[key] for key in ("model", "embedding", "variant")}
                | names
                | dict(values)
            )
    table = pd.DataFrame(rows)
    return (
        table.sort_values(["embedding", "bias"], kind="stable", ignore_index=True)
        if rows
        else table
    )


def _audits(series: pd.DataFrame, config: Config) -> Iterator[tuple[str, pd.DataFrame]]:
    for grouping in groupings_in(series):
        # Groups by gender are set against gender debiasing alone, as in the paper.
        debiased = ~series["variant"].isin(["none", *REMEDIES])
        mine = debiased & series["variant"].str.startswith(grouping.partition("_")[2] + "-")
        rows = series[mine | ~debiased] if mine.any() else series
        try:
            data = read_predictions(rows, BY + grouping).pairing_runs()
            recall = config.recall or (data.baseline_recall() if config.remedies else None)
            result = audit(data, protocol=config.protocol, recall=recall)
        except HatelensError:  # no test post has such a group, or none is hateful
            continue
        overall = result.variants.merge(result.aucs)
        yield "overall", _by(grouping, overall.assign(recall=recall) if recall else overall)
        if len(result.trade_offs):
            yield "trade-offs", _by(grouping, result.trade_offs.assign(recall=recall))
        terms, targets = result.terms.drop(columns="baseline"), grouping.startswith(TARGET)
        terms = terms[terms["outcome"] == "fn"] if targets else terms
        yield (
            "table-3" if targets else "table-2",
            _by(grouping, adjusted(terms, "kind")),
        )
        yield "rates", _by(grouping, result.variant_groups)
    variants = list(series["variant"].unique())
    if "none" in variants and len(variants) > 1:
        data = read_predictions(series.assign(group="all"))
        for variant in (name for name in variants if name != "none"):
            posts = moved(data, "none", variant).query("label == 1 and before < 0.5 <= after")
            top = posts.head(MOST_MOVED).assign(variant=variant)
            yield "table-6", top[["variant", "post", "before", "after"]]


def _corrected_together(tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Changes in gaps are corrected over the whole study, as its conclusion counts them."""
    if not tables:
        return {}
    terms = pd.concat(tables)
    together = adjusted(terms, "kind")["p_adjusted"].where(terms["kind"] == CHANGE)
    return {
        name: table.assign(p_adjusted=together[name].fillna(table["p_adjusted"]))
        for name, table in tables.items()
    }


def _by(grouping: str, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(by=grouping)[["by", *table.columns]]


def _beside_published(table: pd.DataFrame, config: Config) -> pd.DataFrame:
    if not config.published:
        return table
    paper = pd.DataFrame(config.published).rename(
        columns=lambda c: c if c in CELL else f"paper_{c}"
    )
    return table.merge(paper, how="left", on=[key for key in CELL if key in paper])


def _without_blanks(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns=[c for c in SERIES if c in table and not table[c].any()])
