"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import atexit
import gc
import signal
import sys

import typer

from ..errors import HatelensError
from . import audits, detectors, embeddings, models, moderation, setup, training
from .command import Command
from .output import say, write_unicode

app = typer.Typer(
    help="See why a hate speech detector flags a post, and whom it fails.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    setup.app,
    setup.fetch,
    embeddings.bias,
    embeddings.debias,
    embeddings.compare,
    detectors.classify,
    detectors.evaluate,
    detectors.lexicon,
    training.train,
    training.anchors,
    audits.audit,
    audits.study,
    moderation.threshold,
    moderation.adapt,
    moderation.serve,
):
    app.command(cls=Command)(command)
app.add_typer(models.app, name="models")


def main() -> None:
    # Importing torch makes millions of lasting objects, and collecting among them wastes seconds.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # tidy up first
    write_unicode()
    try:
        app(prog_name="hatelens")
    except (HatelensError, OSError) as error:  # such as a full disk
        say(f"Error: {error}")
        sys.exit(2)
