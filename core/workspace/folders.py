"""A workspace: whose folders these are, and what that person may do."""

import os
import threading
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ..errors import HatelensError, as_user_error
from .cache import Cache
from .files import ASSETS, existing

_SERVING = threading.Event()


@dataclass(frozen=True)
class Quotas:
    saved: int | None  # of each kind: models, studies, embeddings, word lists
    upload_rows: int
    study_cells: int
    frequent_words: int  # that a page offers to the costly debiasing methods
    cache_bytes: int


OWNER_QUOTAS = Quotas(None, 1_000_000, 5000, 500_000, 24 << 30)
VISITOR_QUOTAS = Quotas(10, 100_000, 30, 50_000, 4 << 30)


@dataclass(frozen=True)
class Workspace:
    """Folders that stand in for HATELENS_HOME and HATELENS_DATA.

    >>> list_models(Workspace(Path("my-home"), Path("my-data")))
    """

    home: Path
    data: Path  # the public data sets, a folder each
    visitor: str = ""  # the name of a visitor's pass; the owner has none

    @property
    def is_owner(self) -> bool:
        return not self.visitor

    @property
    def top(self) -> Path:
        """The folder that holds all of this person's work."""
        return self.home if self.is_owner else self.home / "visitors" / self.visitor

    @property
    def quotas(self) -> Quotas:
        return OWNER_QUOTAS if self.is_owner else VISITOR_QUOTAS

    @property
    def cache(self) -> Cache:
        return Cache(self.top / "cache", self.quotas.cache_bytes)

    @property
    def shared_cache(self) -> Cache:
        """For what is made from shipped files alone, and so is the same for everyone."""
        return Cache(self.home / "cache", OWNER_QUOTAS.cache_bytes)

    def folder(self, *parts: str) -> Path:
        """A folder of this person's own, made if need be."""
        return _made(self.top.joinpath(*parts))

    def shared_folder(self, *parts: str) -> Path:
        return _made(self.home.joinpath(*parts))

    def lock(self, name: str) -> AbstractContextManager:
        """Held by one thread at a time, of all the processes that share this home."""
        from filelock import FileLock

        return FileLock(self.shared_folder("locks") / f"{name}.lock")

    def readable(self, path: str | Path) -> Path:
        """A file that this person has named. A visitor may name only shipped ones and their own."""
        if not self.is_owner:
            place = Path(path).expanduser().resolve()
            if not any(place.is_relative_to(top.resolve()) for top in (ASSETS, self.top)):
                raise HatelensError("A visitor cannot name the server's files. Upload yours.")
        return existing(path)

    def require_owner(self, action: str) -> None:
        if not self.is_owner:
            raise HatelensError(f"Only this server's owner can {action}. Ask them.")

    def require_room(self, target: Path) -> None:
        """Refuse a new model, study, embedding or word list that would pass the quota."""
        most = self.quotas.saved
        if most is None or target.exists():
            return
        if len(list(target.parent.glob("[!.]*"))) >= most:
            raise HatelensError(
                f"A visitor may keep {most} {target.parent.name}, and you have that many. "
                "Choose one of them, and delete it under Manage."
            )


def configured_workspace() -> Workspace:
    """The folders that HATELENS_HOME and HATELENS_DATA name."""
    home = os.environ.get("HATELENS_HOME") or platformdirs.user_data_dir("hatelens")
    data = os.environ.get("HATELENS_DATA") or Path(home, "data")
    return Workspace(Path(home).expanduser().absolute(), Path(data).expanduser().absolute())


def default_workspace() -> Workspace:
    """The owner's, for a call that was given none. A server has no default."""
    if _SERVING.is_set():
        raise RuntimeError("Code that runs in a server must be given its visitor's workspace.")
    return configured_workspace()


def start_serving() -> None:
    """From now on this process acts for other people, and never falls back to being the owner."""
    _SERVING.set()


def _made(folder: Path) -> Path:
    failure = f"Cannot make {folder} (set HATELENS_HOME to a folder you can write)"
    with as_user_error(failure, OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder
