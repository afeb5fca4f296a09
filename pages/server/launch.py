"""Streamlit's own command line, as `hatelens app` runs it."""

import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from urllib.parse import urlsplit

from streamlit import net_util
from streamlit.web import cli


def open_when_ready(url: str) -> None:
    address = urlsplit(url)
    while True:
        with suppress(OSError), socket.create_connection((address.hostname, address.port or 80)):
            break
        time.sleep(0.1)
    webbrowser.open(url)


if __name__ == "__main__":
    # Streamlit asks Amazon for this machine's address, to print it and again when a connection
    # comes from another origin. It has no setting against that.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    if url := os.environ.pop("HATELENS_OPEN", ""):
        threading.Thread(target=open_when_ready, args=[url], daemon=True).start()
    cli.main(sys.argv[1:], prog_name="streamlit")
