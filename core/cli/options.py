"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ..detectors.kinds import DEFAULT_MODEL

if TYPE_CHECKING:
    from ..workspace.folders import Workspace

Json = Annotated[bool, Option("--json", help="Write JSON, with rates as fractions.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what has this name.")]
ModelOption = Annotated[
    str, Option(help="space, gru, ssm, semi-ssm, a saved name, or hf:REPOSITORY.")
]
DatasetOption = Annotated[str, Option(help="A data set's name, or a table with text and labels.")]
Split = Annotated[
    str | None,
    Option(help="train, validation, test or all [test; all for a table with no splits]."),
]
TextColumn = Annotated[str | None, Option(help="The table's column of posts.")]
LabelColumn = Annotated[str | None, Option(help="The table's column of labels.")]
HateLabel = Annotated[list[str] | None, Option(help="A label that means hate; may be repeated.")]
LabelThreshold = Annotated[
    float | None, Option(help="Labels are shares from 0 to 1, and this or more is hate [0.5].")
]
Threshold = Annotated[
    float | None, Option(help="Flag a post from this p_hate up [the model's own, usually 0.5].")
]
Positive = Annotated[str | None, Option(help="hate, or offensive for hate and offensive merged.")]
By = Annotated[
    str | None,
    Option(
        "--by",
        "--group-column",
        help="target, target_gender, target_race, dialect, named, or a column.",
    ),
]
ScoreColumn = Annotated[
    list[str] | None, Option(help="A column that holds another system's scores; may be repeated.")
]
ProtocolOption = Annotated[
    str, Option(help="default, or paper to follow the papers to the letter.")
]
Scheduler = Annotated[str | None, Option(help="A Dask scheduler's address, to work on a cluster.")]
JobOption = Annotated[Path | None, Option(hidden=True)]  # the folder through which a page watches


def models_named(models: list[str] | None, score_columns: list[str] | None) -> list[str]:
    """The default model, unless other models or columns of scores are named."""
    return list(dict.fromkeys(models or ([] if score_columns else [DEFAULT_MODEL])))


def table_options(
    text_column: str | None,
    label_column: str | None,
    hate_label: list[str] | None,
    label_threshold: float | None,
) -> dict[str, Any]:
    """How to read a user's table, as `load_dataset` takes it."""
    return {
        "text_column": text_column,
        "label_column": label_column,
        "hate_labels": hate_label or (),
        "label_threshold": label_threshold,
    }


def workspace_of(job: Path | None = None) -> "Workspace":
    """The owner's, unless a page started the command for a visitor."""
    from ..workspace.folders import default_workspace
    from ..workspace.jobs import job_workspace

    return job_workspace(job) if job else default_workspace()
