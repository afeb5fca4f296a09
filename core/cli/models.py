"""`models`: saved models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .command import Command
from .options import (
    DatasetOption,
    HateLabel,
    Json,
    LabelColumn,
    LabelThreshold,
    Overwrite,
    TextColumn,
    table_options,
    workspace_of,
)
from .output import progress_bar, say, show_table

if TYPE_CHECKING:
    from ..datasets.dataset import Dataset

app = typer.Typer(
    help="List, export, import, average and delete saved models, or teach word effects."
)


@app.callback(invoke_without_command=True)
def default(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        show(as_json)


@app.command("list", cls=Command)
def show(as_json: Json = False) -> None:
    """List the shipped and the saved models."""
    import pandas as pd

    from ..detectors.store import list_models, shipped_models

    rows = [
        {
            "name": card.name,
            "kind": card.recipe.kind,
            "on": card.basis,
            "dataset": card.dataset,
            "positive": card.positive,
            "shipped": card.name in shipped_models(),
        }
        for card in list_models()
    ]
    show_table(pd.DataFrame(rows), as_json)


@app.command(cls=Command)
def export(name: str, file: Path, overwrite: Overwrite = False) -> None:
    """Copy a model to one file."""
    from ..detectors.store import export_model

    export_model(name, file, workspace_of(), overwrite)
    say(f"Wrote {file}")


@app.command("import", cls=Command)
def import_file(
    file: Path,
    name: Annotated[str | None, typer.Option(help="Save it under another name.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Add an exported model."""
    from ..detectors.store import import_model

    say(f"Saved as {import_model(file, workspace_of(), name, overwrite)}")


@app.command(cls=Command)
def average(
    models: list[str],
    dataset: DatasetOption,
    name: Annotated[str, typer.Option(help="What to save the mean as.")],
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    hate_label: HateLabel = None,
    label_threshold: LabelThreshold = None,
    overwrite: Overwrite = False,
) -> None:
    """Average the weights of fine-tuned Space Models that were trained on one data set."""
    from ..training.averaging import average_models

    data = _data_for(models[0], dataset, text_column, label_column, hate_label, label_threshold)
    with progress_bar() as progress:
        average_models(models, data, name, workspace_of(), overwrite, progress)
    say(f"Saved as {name}")


@app.command()
def effects(
    model: str,
    dataset: DatasetOption,
    name: Annotated[str, typer.Option(help="What to save the result as.")],
    posts: Annotated[int | None, typer.Option(min=1, help="Most posts to sample [4,000].")] = None,
    text_column: TextColumn = None,
    label_column: LabelColumn = None,
    hate_label: HateLabel = None,
    label_threshold: LabelThreshold = None,
    overwrite: Overwrite = False,
) -> None:
    """Teach a fine-tuned Space Model its words' effects afresh. Its scores do not change."""
    from ..training.effects import POSTS, add_effects

    data = _data_for(model, dataset, text_column, label_column, hate_label, label_threshold)
    with progress_bar() as progress:
        add_effects(model, data, name, workspace_of(), posts or POSTS, overwrite, progress)
    say(f"Saved as {name}")


def _data_for(
    model: str,
    dataset: str,
    text_column: str | None,
    label_column: str | None,
    hate_label: list[str] | None,
    label_threshold: float | None,
) -> "Dataset":
    from ..detectors.store import model_file, read_card
    from ..evaluation.predictions import dataset_for

    data = dataset_for(
        read_card(model_file(model, workspace_of())),
        dataset,
        **table_options(text_column, label_column, hate_label, label_threshold),
    )
    for note in data.notes:
        say(note)
    return data


@app.command(cls=Command)
def delete(name: str) -> None:
    """Delete a saved model."""
    from ..detectors.store import delete_model

    delete_model(name, workspace_of())
    say(f"Deleted {name}")
