"""`models`: saved models."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Json, Overwrite
from .output import say, show_table

app = typer.Typer(help="List, export, import and delete saved models.")


@app.callback(invoke_without_command=True)
def default(context: typer.Context, as_json: Json = False) -> None:
    if context.invoked_subcommand is None:
        show(as_json)


@app.command("list")
def show(as_json: Json = False) -> None:
    """List the shipped and the saved models."""
    import pandas as pd

    from ..models.store import list_models, shipped

    rows = [
        {
            "name": card.name,
            "kind": card.recipe.kind,
            "on": card.basis,
            "dataset": card.dataset,
            "positive": card.positive,
            "shipped": card.name in shipped(),
        }
        for card in list_models()
    ]
    show_table(pd.DataFrame(rows), as_json)


@app.command()
def export(name: str, file: Path, overwrite: Overwrite = False) -> None:
    """Copy a model to one file."""
    from ..models.store import export_model

    export_model(name, file, overwrite)
    say(f"Wrote {file}")


@app.command("import")
def bring(
    file: Path,
    name: Annotated[str | None, typer.Option(help="Save it under another name.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Add an exported model."""
    from ..models.store import import_model

    say(f"Saved as {import_model(file, name, overwrite)}")


@app.command()
def delete(name: str) -> None:
    """Delete a saved model."""
    from ..models.store import delete_model

    delete_model(name)
    say(f"Deleted {name}")
