"""The study that tries every remedy on one gap, and finding one that was run before."""

from pathlib import Path
from typing import Any

from ..datasets.titles import by_grouping, dataset_title
from ..training.remedies import REMEDIES
from ..workspace.folders import Workspace
from .config import Config
from .saved import list_studies, read_record

TRAINED_FOR = {"hatecheck": "hatexplain"}  # a test suite, and a set with the same groupings


def remedy_study(dataset: str, by: str, positive: str, **reading: Any) -> Config:
    """Small GRUs with each remedy, and with hard debiasing. `reading` is for a user's table."""
    return Config(
        title=f"Remedies for {dataset_title(dataset)}, {by_grouping(by)}",
        datasets=[TRAINED_FOR.get(dataset, dataset)],
        test_on=[dataset] if dataset in TRAINED_FOR else [],
        by=[by],
        positive=positive,
        biases=["gender" if "gender" in by.lower() else "race"],
        methods=["hard"],
        remedies=list(REMEDIES),
        recall=0.8,  # and not the baseline's own, which on another set can be near 0
        seeds=[0, 1, 2],
        models={"gru": {"units": 48, "epochs": 4}},
        **reading,
    )


def find_remedy_study(
    dataset: str, by: str, positive: str, workspace: Workspace, checksum: str | None = None
) -> Path | None:
    """The newest that tried them all on this data and grouping. A table goes by its checksum."""
    for folder in list_studies(workspace):
        record = read_record(folder)
        config, tested = record.get("config", {}), record["data_checksums"].get(dataset)
        if (
            set(config.get("remedies", ())) >= set(REMEDIES)
            and by in config["by"]
            and config["positive"] == positive
            and tested
            and checksum in (None, tested)
        ):
            return folder
    return None
