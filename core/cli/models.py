"""`models`: saved models."""

from pathlib import Path
from typing import Annotated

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
    workspace_of,
)
from .output import say, show_table

app = typer.Typer(help="List, export, import, average and delete saved models.")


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
    from ..detectors.store import model_file, read_card
    from ..evaluation.predictions import dataset_for
    from ..training.averaging import average_models

    card = read_card(model_file(models[0], workspace_of()))
    data = dataset_for(
        card,
        dataset,
        text_column=text_column,
        label_column=label_column,
        hate_labels=hate_label or (),
        label_threshold=label_threshold,
    )
    for note in data.notes:
        say(note)
    average_models(models, data, name, workspace_of(), overwrite)
    say(f"Saved as {name}")


@app.command(cls=Command)
def delete(name: str) -> None:
    """Delete a saved model."""
    from ..detectors.store import delete_model

    delete_model(name, workspace_of())
    say(f"Deleted {name}")
