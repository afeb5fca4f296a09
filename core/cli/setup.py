"""Commands that open the dashboard and prepare for it."""

import os
import subprocess
import sys
from typing import Annotated

import typer

from ..errors import HatelensError, listed
from ..workspace import passes
from ..workspace.files import ROOT
from .options import workspace_of
from .output import progress_bar

VISITORS_UPLOAD_MB = 50


def app(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    shared: Annotated[
        bool, typer.Option("--shared", help="Ask for a code, and keep visitors apart.")
    ] = False,
) -> None:
    """Open the dashboard."""
    settings, limits = {}, []
    if shared or host not in passes.LOOPBACK:
        settings = {passes.VARIABLES[role]: code for role, code in passes.codes().items()}
        settings["HATELENS_SHARED"] = "1"
        limits = ["--server.maxUploadSize", str(VISITORS_UPLOAD_MB)]
    elif sys.stdout.isatty() and _has_screen():
        settings["HATELENS_OPEN"] = f"http://localhost:{port}"
    environment = os.environ | settings
    command = [
        sys.executable,
        str(ROOT / "pages" / "server" / "launch.py"),
        "run",
        str(ROOT / "app.py"),
        "--server.address",
        host,
        "--server.port",
        str(port),
        *limits,
    ]
    if os.name == "posix":  # in place of this process, so that stopping one stops both
        sys.stdout.flush()
        os.execve(sys.executable, command, environment)
    raise typer.Exit(subprocess.call(command, env=environment))


def _has_screen() -> bool:
    """Without one, as over SSH, a text browser would take over the terminal."""
    return sys.platform != "linux" or bool(
        {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & {*os.environ}
    )


def fetch(
    names: Annotated[list[str], typer.Argument(help="Embeddings, data sets, models or encoders.")],
) -> None:
    """Download ahead of time, for a room with no network."""
    from ..datasets import mix
    from ..datasets.catalogue import SOURCES, fetch_dataset
    from ..detectors.loading import load_detector
    from ..detectors.store import HUB, list_models
    from ..embeddings import BUILTIN
    from ..embeddings.catalogue import PUBLISHED, load_embedding

    models = [card.name for card in list_models()]
    with progress_bar() as progress:
        for given in names:
            name = given.lower()
            if name in SOURCES or name == mix.NAME:
                for part in mix.NEEDS if name == mix.NAME else [name]:
                    folder = fetch_dataset(part, workspace_of(), progress)
                    print(f"{part}: {SOURCES[part].credit} ({SOURCES[part].licence}), in {folder}")
            elif name == BUILTIN or name in PUBLISHED:
                if name in PUBLISHED:
                    print(f"{name}: a download of {PUBLISHED[name].size / 1e6:,.0f} MB", flush=True)
                print(f"{name}: {len(load_embedding(name, progress)):,} words")
            elif name in models or name.startswith(HUB):
                print(f"{load_detector(given).card.name}: ready")
            else:
                from ..detectors.networks.encoder import Encoder

                try:
                    print(f"{given}: revision {Encoder(given, workspace_of()).revision}")
                except HatelensError as error:
                    known = listed([BUILTIN, *PUBLISHED, *SOURCES, mix.NAME, *models], 40)
                    raise HatelensError(f"{error} Other things to fetch: {known}.") from error
