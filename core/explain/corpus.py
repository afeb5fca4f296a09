"""A corpus's word scores with their provenance, and the posts behind them."""

import pandas as pd

from ..datasets.dataset import Corpus
from ..detectors.protocol import Detector
from ..progress import Progress, silent
from ..workspace.folders import Workspace
from .lexicon import lexicon, word_keys

SHIPPED_CORPUS = "vidgen"


def score_corpus(
    detector: Detector,
    corpus: Corpus,
    workspace: Workspace,
    min_count: int = 1,
    progress: Progress = silent,
) -> pd.DataFrame:
    """A corpus's lexicon, with its provenance in `attrs`, which Parquet keeps."""
    table = lexicon(detector, corpus.texts, progress, workspace=workspace)
    table = table[table["count"] >= min_count].reset_index(drop=True)
    table.attrs = {
        "command": f"hatelens lexicon --model {detector.card.name} --dataset {corpus.name} "
        f"--min-count {min_count}",
        "data": f"{corpus.about} of {corpus.name}",
        "data_checksum": corpus.checksum,
        "credit": corpus.credit,
    }
    return table


def word_index(texts: list[str]) -> dict[str, list[int]]:
    """For each word, the rows of the posts that hold it."""
    index: dict[str, list[int]] = {}
    for row, text in enumerate(texts):
        for word in set(word_keys(text)):
            index.setdefault(word, []).append(row)
    return index
