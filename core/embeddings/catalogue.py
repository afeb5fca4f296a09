"""Embeddings by name or by file, each converted once."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import regex

from ..errors import HatelensError, as_user_error, listed
from ..progress import Progress, silent
from ..workspace.cache import remembered_checksum
from ..workspace.download import Remote, download
from ..workspace.files import checksum
from ..workspace.folders import Workspace, default_workspace
from . import BUILTIN, builtin
from .embedding import Embedding
from .readers import read_vectors
from .store import Store, write_store

RELEASES = "https://github.com/RaRe-Technologies/gensim-data/releases/download"


@dataclass(frozen=True)
class Published:
    title: str
    about: str
    words: int
    size: int
    md5: str


# fmt: off
PUBLISHED = {
    "word2vec-google-news-300": Published(
        "word2vec, Google News", "Skip-gram vectors in 300 dimensions, from news.",
        3_000_000, 1743563840, "a5e5354d40acb95f9ec66d5977d140ef"),
    "fasttext-wiki-news-subwords-300": Published(
        "fastText, Wikipedia and news", "Vectors in 300 dimensions, learned with parts of words.",
        999_999, 1005007116, "de2bb3a20c46ce65c9c131e1ad9a77af"),
    "glove-wiki-gigaword-300": Published(
        "GloVe, Wikipedia and news", "Vectors in 300 dimensions, from words that occur together.",
        400_000, 394362229, "29e9329ac2241937d55b852e8284e89b"),
    "glove-wiki-gigaword-50": Published(
        "GloVe, small", "Vectors in 50 dimensions, from Wikipedia and news.",
        400_000, 69182535, "c289bc5d7f2f02c6dc9f2f9b67641813"),
    "glove-twitter-200": Published(
        "GloVe, Twitter", "Vectors in 200 dimensions, from two billion tweets.",
        1_193_514, 795373100, "e52e8392d1860b95d5308a525817d8f9"),
}
# fmt: on


def embedding_title(name: str) -> str:
    if name == BUILTIN:
        return "MiniLM (built in)"
    return PUBLISHED[name].title if name in PUBLISHED else name


def converted(workspace: Workspace) -> list[str]:
    """The embeddings that open with no download, `builtin` first."""
    tops = {workspace.shared_folder("embeddings"), workspace.folder("embeddings")}
    folders = [file.parent for top in tops for file in top.glob("*/words.arrow")]
    names = {
        folder.name for folder in folders if folder == embedding_folder(folder.name, workspace)
    }
    return [BUILTIN, *sorted(names - {BUILTIN})]


def embedding_folder(name: str, workspace: Workspace) -> Path:
    """Published embeddings are everyone's, and an upload is its owner's."""
    if name == BUILTIN or name in PUBLISHED:
        return workspace.shared_folder("embeddings") / name
    return workspace.folder("embeddings") / name


def load_embedding(
    source: str | Path, progress: Progress = silent, *, workspace: Workspace | None = None
) -> Embedding:
    """An embedding by name (downloaded if need be), or a word2vec, GloVe or fastText file.

    >>> load_embedding("builtin")["king"]
    """
    workspace, name = workspace or default_workspace(), str(source).lower()
    if name == BUILTIN:
        return Embedding(name, _open(name, builtin.convert, workspace), builtin.compose)
    if name in PUBLISHED:
        return Embedding(name, _open(name, lambda to: _fetch(to, workspace, progress), workspace))
    if name in converted(workspace):
        return Embedding(name, _open(name, _report_damage, workspace))
    if not (Path(source).suffix or Path(source).is_file()):
        names = dict.fromkeys([*converted(workspace), *PUBLISHED])
        raise HatelensError(
            f"There is no embedding '{source}'. Give a file, or one of: {listed(names)}."
        )
    file = workspace.readable(source)
    digest = remembered_checksum(file, workspace.cache)
    name = f"{regex.sub(r'[^a-z0-9]+', '-', file.stem.lower())[:40].strip('-')}-{digest[:8]}"
    workspace.require_room(embedding_folder(name, workspace))
    store = _open(name, lambda to: write_store(to, read_vectors(file, progress), digest), workspace)
    return Embedding(name, store)


def _open(name: str, convert: Callable[[Path], None], workspace: Workspace) -> Store:
    """Nothing is deleted here: an upload's converted copy may be the only one."""
    folder = embedding_folder(name, workspace)
    with workspace.lock(name), as_user_error(f"Cannot open {name} just now", OSError):
        try:
            return Store(folder)
        except (FileNotFoundError, ValueError, EOFError):
            pass  # not there yet, or damaged
        except OSError as error:
            if error.errno:  # the system's trouble, which may pass. Arrow reports damage with none.
                raise
        convert(folder)
        return Store(folder)


def _fetch(folder: Path, workspace: Workspace, progress: Progress) -> None:
    name = folder.name
    remote = Remote(f"{name}.gz", f"{RELEASES}/{name}/{name}.gz", f"md5:{PUBLISHED[name].md5}")
    file = download(remote, workspace.shared_folder("downloads"), workspace, progress)
    try:
        write_store(folder, read_vectors(file, progress), checksum(file))
    finally:  # if it was damaged, the next try gets it afresh
        file.unlink()


def _report_damage(folder: Path) -> None:
    raise HatelensError(
        f"The converted copy of {folder.name} cannot be read. If that lasts, open its file again."
    )
