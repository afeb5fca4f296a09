"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Json = Annotated[bool, Option("--json", help="Write JSON, with rates as fractions.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace what has this name.")]
Model = Annotated[str, Option(help="space, gru, ssm, semi-ssm, a saved name, or hf:REPOSITORY.")]
Dataset = Annotated[str, Option(help="A data set's name, or a table with text and labels.")]
Split = Annotated[str, Option(help="train, validation, test or all.")]
TextColumn = Annotated[str | None, Option(help="The table's column of posts.")]
LabelColumn = Annotated[str | None, Option(help="The table's column of labels.")]
HateLabel = Annotated[list[str] | None, Option(help="A label that means hate; may be repeated.")]
Positive = Annotated[str | None, Option(help="hate, or offensive for hate and offensive merged.")]
Protocol = Annotated[str, Option(help="default, or paper to follow the papers to the letter.")]
Scheduler = Annotated[str | None, Option(help="A Dask scheduler's address, to work on a cluster.")]
Job = Annotated[Path | None, Option(hidden=True)]  # the folder through which a page watches
