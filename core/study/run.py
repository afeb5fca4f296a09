"""Running a study. Finished cells are kept under a key made of their inputs, so a rerun resumes."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from itertools import product
from pathlib import Path

import pandas as pd
from scipy.special import expit

from ..bias.wordlists import load_word_list
from ..datasets.dataset import Dataset, load_dataset
from ..datasets.export import write_table
from ..embeddings.catalogue import load_embedding
from ..errors import HatelensError, choose
from ..home import home, replacing
from ..models.encoder import EncoderNetwork, revision_of
from ..models.encodings import encode
from ..models.kinds import KINDS
from ..models.network import post_logits
from ..models.predictions import scores
from ..models.recipe import Recipe
from ..models.store import restore
from ..models.training import fit_model, make_recipe
from ..progress import Progress, silent
from .config import Config, load_config
from .report import report

KEYS = ["dataset", "encoder", "model"]


@dataclass(frozen=True)
class Study:
    table: pd.DataFrame  # a row a cell; a paper's figures are in the `paper_` columns
    skipped: list[str]
    folder: Path


def run_study(source: str | Path, folder: Path | None = None, progress: Progress = silent) -> Study:
    """Train and test every cell. One that fails is reported, and spoils no other."""
    config = load_config(source)
    folder = folder or home("studies") / Path(source).stem
    load = cache(lambda name: load_dataset(name, config.positive, config.splits, progress=progress))
    rows, checksums = [], {}
    skipped: dict[str, str] = {}  # by cause, so that a missing data set is reported once
    for name, (label, recipe) in product(config.datasets, _recipes(config)):
        encoder = recipe.encoder if "encoder" in KINDS[recipe.kind].options else ""
        try:
            dataset = load(name)
            checksums[name] = dataset.checksum
            figures = _cell(recipe, dataset, progress)
        except HatelensError as error:
            skipped.setdefault(
                str(error), f"{encoder or label if name in checksums else name}: {error}"
            )
        else:
            rows.append(
                {
                    "dataset": name,
                    "encoder": encoder,
                    "model": label,
                    "seed": recipe.seed,
                    **figures,
                }
            )
    if not rows:
        raise HatelensError(f"No cell could run. {next(iter(skipped.values()))}")

    table = pd.DataFrame(rows)
    if config.published:
        paper = pd.DataFrame(config.published).rename(
            columns=lambda c: c if c in KEYS else f"paper_{c}"
        )
        table = table.merge(paper, how="left", on=[key for key in KEYS if key in paper])
    record = {
        "format": 1,
        "command": f"hatelens study {Path(source).name}",
        "data_checksums": checksums,
        "versions": {name: version(name) for name in ("torch", "transformers", "scikit-learn")},
        "skipped": list(skipped.values()),
    }
    write_table(table, folder / "results.csv")
    for file, text in {
        "study.json": json.dumps(record, indent=1),
        "report.md": report(config, table, list(skipped.values())),
    }.items():
        with replacing(folder / file) as scratch:
            scratch.write_text(text + "\n", "utf-8")
    return Study(table, list(skipped.values()), folder)


def _recipes(config: Config) -> list[tuple[str, Recipe]]:
    recipes = []
    for encoder, (label, options), seed in product(
        config.encoders, config.models.items(), config.seeds
    ):
        kind = str(options.get("kind", label))
        takes_encoder = "encoder" in choose(KINDS, kind, "kind of model").options
        settings = {
            "encoder": (takes_encoder and encoder) or None,
            "seed": seed,
            **options,
            "kind": kind,
        }
        if (cell := (label, make_recipe(**settings))) not in recipes:
            recipes.append(cell)
    return recipes


def _cell(recipe: Recipe, dataset: Dataset, progress: Progress) -> dict[str, float]:
    options = KINDS[recipe.kind].options
    inputs = [recipe.model_dump_json(), dataset.checksum]
    inputs += [revision_of(recipe.encoder)] if "encoder" in options else []
    if "embedding" in options:
        inputs += [
            load_embedding(recipe.embedding, progress).store.checksum,
            load_word_list(recipe.bias).model_dump_json(),
        ]
    path = (
        home("cache", "cells")
        / f"{hashlib.sha256(' '.join(inputs).encode()).hexdigest()[:32]}.parquet"
    )
    if not path.exists():
        detector, test = (
            restore(*fit_model(recipe, dataset, "cell", progress)),
            dataset.split("test"),
        )
        network, texts = getattr(detector, "network", None), test["text"].tolist()
        if isinstance(network, EncoderNetwork) and not recipe.fine_tuned:
            # Models on one frozen encoder share its vectors for the test posts too.
            windows = encode(network.encoder, texts, detector.card.recipe.layer, progress)
            p_hate = expit(post_logits(network, windows))
        else:
            p_hate = detector.predict(texts, progress)
        with replacing(path) as scratch:
            test[["label"]].assign(p_hate=p_hate).to_parquet(scratch)
    predictions = pd.read_parquet(path)
    return {"n": len(predictions), **scores(predictions)}
