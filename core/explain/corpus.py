"""A corpus's word scores with their provenance."""

import pandas as pd

from ..datasets.dataset import Corpus
from ..detectors.protocol import Detector
from ..progress import Progress, silent
from ..workspace.folders import Workspace
from .lexicon import lexicon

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
    table.attrs |= {
        "command": f"hatelens lexicon --model {detector.card.name} --dataset {corpus.name} "
        f"--min-count {min_count}",
        "data": f"{corpus.about} of {corpus.name}",
        "data_checksum": corpus.checksum,
        "credit": corpus.credit,
    }
    return table
