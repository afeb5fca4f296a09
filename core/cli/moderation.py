"""Commands that put a detector to work for a community."""

import json
from typing import Annotated

from typer import Argument, Option

from ..detectors.kinds import DEFAULT_MODEL
from .options import (
    DatasetOption,
    HateLabel,
    JobOption,
    Json,
    LabelColumn,
    LabelThreshold,
    ModelOption,
    Overwrite,
    TextColumn,
    table_options,
    workspace_of,
)
from .output import progress_bar, say, show_json, show_records, show_table


def threshold(
    dataset: DatasetOption,
    model: ModelOption = DEFAULT_MODEL,
    precision: Annotated[float | None, Option(help="The share of flags that are right.")] = None,
    recall: Annotated[float | None, Option(help="The share of hate that is caught.")] = None,
    workload: Annotated[float | None, Option(help="The most flags a day.")] = None,
    posts_a_day: Annotated[float | None, Option(help="With --workload: all posts a day.")] = None,
    prevalence: Annotated[
        float | None, Option(help="The share of your posts that are hate [as in the data].")
    ] = None,
    save: Annotated[str | None, Option(help="Save the model with it, under this name.")] = None,
    split: Annotated[
        str | None, Option(help="By default: validation, or all of a table with no splits.")
    ] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    hate_label: HateLabel = None,
    label_threshold: LabelThreshold = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> None:
    """Find the threshold for a wanted precision, recall or daily workload."""
    from .. import load_detector
    from .. import threshold as run
    from ..detectors.store import new_file, save_with_threshold
    from ..evaluation.predictions import dataset_for

    if save:
        new_file(save, workspace_of(), overwrite)
    detector = load_detector(model)
    with progress_bar() as progress:
        data = dataset_for(
            detector.card,
            dataset,
            **table_options(text_column, label_column, hate_label, label_threshold),
            progress=progress,
        )
        found = run(
            detector,
            data,
            split,
            precision=precision,
            recall=recall,
            workload=workload,
            posts_a_day=posts_a_day,
            prevalence=prevalence,
            progress=progress,
        )
    if as_json:
        show_json(found)
    else:
        print(f"Flag from {found['threshold']} up: that is {found['flagged']:.1%} of posts.\n")
        show_records(
            [
                {"figure": name, "value": found[name], "low": ends[0], "high": ends[1]}
                for name, ends in found["intervals"].items()
                if ends
            ]
        )
        for note in found["notes"]:
            say(note)
    if save:
        save_with_threshold(model, found["threshold"], save, workspace_of(), overwrite)
        say(f"Saved as {save.lower()}. Every command and page uses its threshold.")


def adapt(
    dataset: DatasetOption,
    name: Annotated[str, Option(help="What to save the adapted model as.")],
    model: Annotated[str, Argument(help="A fine-tuned Space Model.")] = DEFAULT_MODEL,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    hate_label: HateLabel = None,
    label_threshold: LabelThreshold = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
    job: JobOption = None,
) -> None:
    """Teach a model your own decisions, and compare it before and after."""
    from .. import adapt as run
    from .. import load_dataset

    workspace = workspace_of(job)
    with progress_bar(job) as progress:
        data = load_dataset(
            dataset,
            **table_options(text_column, label_column, hate_label, label_threshold),
            progress=progress,
            workspace=workspace,
        )
        for note in data.notes:
            say(note)
        result = run(data, name, model, overwrite=overwrite, progress=progress, workspace=workspace)
    record = {"finding": result.finding, "figures": result.table.to_dict("records")}
    if job:
        (job / "adaptation.json").write_text(json.dumps(record))
    say(f"Saved as {name.lower()}.")
    if as_json:
        return show_json(record)
    show_table(result.table)
    print(f"\n{result.finding}")


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=1, max=65535)] = 8000,
    model: ModelOption = DEFAULT_MODEL,
) -> None:
    """Score posts over HTTP, in hatelens's format or in Perspective's.

    Set HATELENS_API_KEY to ask every client for that key. Any host but loopback needs one.
    """
    from ..service.server import run

    run(host, port, model, workspace_of())
