"""What a trainer is given."""

from dataclasses import dataclass

import pandas as pd

from ..detectors.protocol import Detector
from ..progress import Progress
from ..workspace.folders import Workspace


@dataclass(frozen=True)
class TrainingRun:
    train: pd.DataFrame
    validation: pd.DataFrame
    workspace: Workspace
    progress: Progress
    inputs: list[object]  # the content of all that decides the model, which keys its checkpoints
    teacher: Detector | None = None
