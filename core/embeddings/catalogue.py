"""Embeddings by name or by file, each converted once."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import regex

from ..download import MINILM_REVISION, Remote, download
from ..errors import HatelensError, listed
from ..home import checksum, existing, home, lock, own, replacing, trim
from ..progress import Progress, silent
from . import builtin
from .embedding import Embedding
from .readers import read_vectors
from .store import Store, write_store

BUILTIN = "builtin"
RELEASES = "https://github.com/RaRe-Technologies/gensim-data/releases/download"


@dataclass(frozen=True)
class Published:
    about: str
    words: int
    size: int
    md5: str


# fmt: off
PUBLISHED = {
    "word2vec-google-news-300": Published(
        "Skip-grams of Google News", 3_000_000, 1743563840, "a5e5354d40acb95f9ec66d5977d140ef"),
    "fasttext-wiki-news-subwords-300": Published(
        "fastText on Wikipedia and news", 999_999, 1005007116, "de2bb3a20c46ce65c9c131e1ad9a77af"),
    "glove-wiki-gigaword-300": Published(
        "GloVe on Wikipedia and news", 400_000, 394362229, "29e9329ac2241937d55b852e8284e89b"),
    "glove-wiki-gigaword-50": Published(
        "GloVe in 50 dimensions", 400_000, 69182535, "c289bc5d7f2f02c6dc9f2f9b67641813"),
    "glove-twitter-200": Published(
        "GloVe on two billion tweets", 1_193_514, 795373100, "e52e8392d1860b95d5308a525817d8f9"),
}
# fmt: on


def converted() -> list[str]:
    """The embeddings that open with no download, `builtin` first."""
    files = [*home("embeddings").glob("*/words.arrow"), *own("embeddings").glob("*/words.arrow")]
    names = {file.parent.name for file in files if file.parent == _folder(file.parent.name)}
    return [BUILTIN, *sorted(names - {BUILTIN})]


def _folder(name: str) -> Path:
    """Published embeddings are everyone's, and an upload is its owner's."""
    return (home if name == BUILTIN or name in PUBLISHED else own)("embeddings") / name


def load_embedding(source: str | Path, progress: Progress = silent) -> Embedding:
    """An embedding by name (downloaded if need be), or a word2vec, GloVe or fastText file."""
    name = str(source).lower()
    if name == BUILTIN:
        store = _open(name, lambda to: write_store(to, builtin.whole_words(), MINILM_REVISION))
        return Embedding(name, store, builtin.compose)
    if name in PUBLISHED:
        return Embedding(name, _open(name, lambda to: _fetch(name, to, progress)))
    if name in converted():
        return Embedding(name, _open(name, _lost))
    if not (Path(source).suffix or Path(source).is_file()):
        names = dict.fromkeys([*converted(), *PUBLISHED])
        raise HatelensError(
            f"There is no embedding '{source}'. Give a file, or one of: {listed(names)}."
        )
    file = existing(source)
    digest = _remembered_checksum(file)
    name = f"{regex.sub(r'[^a-z0-9]+', '-', file.stem.lower())[:40].strip('-')}-{digest[:8]}"
    return Embedding(
        name, _open(name, lambda to: write_store(to, read_vectors(file, progress), digest))
    )


def _open(name: str, convert: Callable[[Path], None]) -> Store:
    folder = _folder(name)
    with lock(name):
        try:
            return Store(folder)
        except (OSError, ValueError, EOFError):  # not there yet, or damaged
            shutil.rmtree(folder, ignore_errors=True)
            convert(folder)
            return Store(folder)


def _fetch(name: str, folder: Path, progress: Progress) -> None:
    remote = Remote(f"{name}.gz", f"{RELEASES}/{name}/{name}.gz", f"md5:{PUBLISHED[name].md5}")
    file = download(remote, home("downloads"), progress)
    try:
        write_store(folder, read_vectors(file, progress), checksum(file))
    finally:  # if it was damaged, the next try gets it afresh
        file.unlink()


def _lost(folder: Path) -> None:
    raise HatelensError(f"The converted copy of {folder.name} was damaged. Open its file again.")


def _remembered_checksum(file: Path) -> str:
    """Hashing gigabytes takes seconds, so it is done again only when the file has changed."""
    status = file.stat()
    identity = f"{file.resolve()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    note = home("cache", "checksums") / hashlib.sha256(identity.encode()).hexdigest()
    if not note.exists() or note.stat().st_size != 64:
        trim(note.parent, 1 << 16)
        with replacing(note) as scratch:
            scratch.write_text(checksum(file))
    return note.read_text()
