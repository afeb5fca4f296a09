"""A model's word scores on a named data set: shipped, kept from an earlier run, or computed."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..datasets.dataset import Corpus
from ..home import ASSETS, checksum, own, replacing
from ..models.detector import Detector
from ..models.store import model_file
from ..progress import Progress, silent
from .lexicon import keys, lexicon

SHIPPED = ASSETS / "results" / "lexicons"
SHIPPED_CORPUS = "vidgen"


@dataclass(frozen=True)
class Scores:
    table: pd.DataFrame  # `table.attrs` says how it was made
    shipped: bool


def score_corpus(
    detector: Detector, corpus: Corpus, min_count: int = 1, progress: Progress = silent
) -> pd.DataFrame:
    """A corpus's lexicon, with its provenance in `attrs`, which Parquet keeps."""
    table = lexicon(detector, corpus.texts, progress)
    table = table[table["count"] >= min_count].reset_index(drop=True)
    table.attrs = {
        "command": f"hatelens lexicon --model {detector.card.name} --dataset {corpus.name} "
        f"--min-count {min_count}",
        "data": f"{corpus.about} of {corpus.name}",
        "data_checksum": hashlib.sha256(
            "\0".join(corpus.texts).encode(errors="replace")
        ).hexdigest(),
        "credit": corpus.credit,
    }
    return table


def _kept(model: str, corpus: str) -> Path:
    return own("cache", "lexicons") / f"{checksum(model_file(model))[:24]}-{corpus}.parquet"


def stored_scores(model: str, corpus: str) -> Scores | None:
    """Scores that need no model and no data set, if there are any."""
    for path in (SHIPPED / corpus / f"{model}.parquet", _kept(model, corpus)):
        if path.exists():
            return Scores(pd.read_parquet(path), path.is_relative_to(SHIPPED))
    return None


def keep_scores(table: pd.DataFrame, model: str, corpus: str) -> None:
    with replacing(_kept(model, corpus)) as scratch:
        table.to_parquet(scratch)


def word_index(texts: list[str]) -> dict[str, list[int]]:
    """For each word, the rows of the posts that hold it."""
    index: dict[str, list[int]] = {}
    for row, text in enumerate(texts):
        for word in set(keys(text)):
            index.setdefault(word, []).append(row)
    return index
