"""What a trainer is given."""

from dataclasses import dataclass, field

import pandas as pd

from ..progress import Progress
from ..workspace.cache import CacheEntry
from ..workspace.folders import Workspace


@dataclass(frozen=True)
class TrainingRun:
    train: pd.DataFrame
    validation: pd.DataFrame
    workspace: Workspace
    progress: Progress
    inputs: list[object]  # the content of all that decides the model, which keys its checkpoints
    checkpoints: list[CacheEntry] = field(default_factory=list)  # kept until the whole run ends
