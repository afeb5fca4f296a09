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
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .errors import HatelensError
from .home import home, replacing

LOOPBACK = ("127.0.0.1", "localhost", "::1")
HOURS = 12
MAX_VISITORS = 500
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


@dataclass(frozen=True)
class Pass:
    name: str
    role: str


def new_token() -> str:
    return secrets.token_hex(24)


def admit(code: str, earlier: str = "") -> str:
    """A token for a right code. A visitor keeps their work if their `earlier` one still runs."""
    typed = _plain(code).encode(errors="replace")
    roles = [
        r for r, right in codes().items() if hmac.compare_digest(typed, _plain(right).encode())
    ]
    if not roles:
        raise HatelensError("That is not the code. Ask whoever runs this server.")
    if sweep() >= MAX_VISITORS and roles[0] == VISITOR:
        raise HatelensError(f"This server has its limit of {MAX_VISITORS} visitors. Try later.")
    kept = roles[0] == _record(_folder(earlier)).get("role") == VISITOR
    token = earlier if kept else new_token()
    record = {"role": roles[0], "seal": _seal(token, roles[0]), "until": time.time() + HOURS * 3600}
    with replacing(_folder(token) / "pass.json") as scratch:
        scratch.write_text(json.dumps(record))
    return token


def check(token: str) -> Pass | None:
    """The token's pass, unless it has run out or its code has changed."""
    record = _record(_folder(token))
    if record and record["seal"] == _seal(token, record["role"]):
        return Pass(_folder(token).name, record["role"])
    return None


def sweep() -> int:
    """Delete the work of visitors whose passes have run out, and count the rest."""
    folders = [file.parent for file in home("visitors").glob("*/pass.json")]
    ended = [folder for folder in folders if not _record(folder)]
    for folder in ended:
        shutil.rmtree(folder, ignore_errors=True)
    return len(folders) - len(ended)


def _plain(code: str) -> str:
    return "".join(code.lower().replace("-", " ").split())


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


def _seal(token: str, role: str) -> str:
    return _hash(token + _plain(codes()[role]))


def _folder(token: str) -> Path:
    return home("visitors") / _hash(token)


def _record(folder: Path) -> dict:
    with suppress(OSError, ValueError):
        record = json.loads((folder / "pass.json").read_bytes())
        if record["until"] > time.time():
            return record
    return {}
