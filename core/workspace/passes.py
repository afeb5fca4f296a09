"""Who may use a shared server: its two codes, and the passes that a right code earns.

A pass is a random token in the browser. The server keeps only its hash, as the name of the
visitor's folder, and deletes that folder with all their work when the pass runs out.
"""

import hashlib
import hmac
import json
import os
import secrets
import shutil
import threading
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import HatelensError
from .files import atomic_write
from .folders import Workspace

if TYPE_CHECKING:
    from .guesses import Guesses

LOOPBACK = ("127.0.0.1", "localhost", "::1")
HOURS = 12
MAX_VISITORS = 500
WRONG_CODES = 20  # a minute from one address, which a whole class may share
OWNER, VISITOR = "owner", "visitor"
VARIABLES = {OWNER: "HATELENS_OWNER_CODE", VISITOR: "HATELENS_VISITOR_CODE"}
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike on a projector


@cache
def codes() -> dict[str, str]:
    """From the environment, or drawn anew. Those that are drawn are printed."""
    given = {role: os.environ.get(variable, "") for role, variable in VARIABLES.items()}
    if all(given.values()):
        if _plain(given[OWNER]) == _plain(given[VISITOR]):
            raise HatelensError("The owner's code and the visitors' code are the same. Change one.")
        return given
    drawn = {
        role: given[role]
        or "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(parts))
        for role, parts in {OWNER: 4, VISITOR: 2}.items()
    }
    print(f"Owner's code: {drawn[OWNER]}\nVisitors' code: {drawn[VISITOR]}", flush=True)
    return drawn


def new_token() -> str:
    return secrets.token_hex(24)


def admit(server: Workspace, code: str, earlier: str = "", address: str = "") -> str:
    """A token for a right code. A visitor keeps their work if their `earlier` one still runs."""
    if seconds := _guesses().wait(address):
        raise HatelensError(f"Too many wrong codes. Try again in {seconds} seconds.")
    typed = _plain(code).encode(errors="replace")
    roles = [
        r for r, right in codes().items() if hmac.compare_digest(typed, _plain(right).encode())
    ]
    if not roles:
        _guesses().count_wrong(address)
        raise HatelensError("That is not the code. Ask whoever runs this server.")
    if sweep(server) >= MAX_VISITORS and roles[0] == VISITOR:
        raise HatelensError(f"This server has its limit of {MAX_VISITORS} visitors. Try later.")
    kept = roles[0] == _record(_folder(server, earlier)).get("role") == VISITOR
    token = earlier if kept else new_token()
    record = {"role": roles[0], "seal": _seal(token, roles[0]), "until": time.time() + HOURS * 3600}
    with server.lock("passes"), atomic_write(_folder(server, token) / "pass.json") as scratch:
        scratch.write_text(json.dumps(record))
    return token


def workspace_for(server: Workspace, token: str) -> Workspace | None:
    """The workspace of the token's holder, unless its pass has run out or its code has changed."""
    record = _record(_folder(server, token))
    if not record or record["seal"] != _seal(token, record["role"]):
        return None
    return server if record["role"] == OWNER else replace(server, visitor=_hash(token))


def sweep(server: Workspace) -> int:
    """Delete each visitor's folder that has no running pass, and count the rest.

    A job that outlives its visitor's pass makes their folder again, with no pass in it.
    """
    with server.lock("passes"):
        folders = list(server.shared_folder("visitors").iterdir())
        ended = [folder for folder in folders if not _record(folder)]
        for folder in ended:
            shutil.rmtree(folder, ignore_errors=True)
    return len(folders) - len(ended)


@cache
def keep_sweeping(server: Workspace) -> None:
    """Sweep every minute for as long as this process runs, however often this is called."""

    def repeat() -> None:
        while True:
            with suppress(OSError, HatelensError):
                sweep(server)
            time.sleep(60)

    threading.Thread(target=repeat, daemon=True).start()


@cache
def _guesses() -> "Guesses":
    from .guesses import Guesses

    return Guesses(WRONG_CODES)


def _plain(code: str) -> str:
    return "".join(code.lower().replace("-", " ").split())


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def _seal(token: str, role: str) -> str:
    return _hash(token + _plain(codes()[role]))


def _folder(server: Workspace, token: str) -> Path:
    return server.shared_folder("visitors") / _hash(token)


def _record(folder: Path) -> dict:
    with suppress(OSError, ValueError):
        record = json.loads((folder / "pass.json").read_bytes())
        if record["until"] > time.time():
            return record
    return {}
