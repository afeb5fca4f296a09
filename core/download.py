"""Downloads: publishers' files with a checksum, and files from the Hugging Face hub."""

from dataclasses import dataclass
from pathlib import Path

from . import home
from .errors import HatelensError, blaming
from .home import replacing
from .progress import Progress, silent

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


@dataclass(frozen=True)
class Remote:
    file: str
    url: str
    checksum: str | None = None  # "sha256:…" or "md5:…"


class _Meter:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, stage: str, progress: Progress) -> None:
        self.stage, self.progress = stage, progress
        self.done = self.total = 0

    def update(self, size: int) -> None:
        self.done += size
        self.progress(self.stage, min(self.done, self.total), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass


def download(remote: Remote, folder: Path, progress: Progress = silent) -> Path:
    """The file in `folder`, fetched first unless it is there."""
    import pooch

    target = folder / remote.file
    if not target.exists():
        owner_only(f"download {remote.file}")
        pooch.get_logger().setLevel("WARNING")
        meter = _Meter(f"Downloading {remote.file}", progress)
        fetcher = pooch.HTTPDownloader(progressbar=meter, chunk_size=1 << 20, timeout=60)
        failure = f"Could not download {remote.url} (try again, or put the file at {target})"
        with replacing(target) as scratch, blaming(failure, OSError, ValueError):
            pooch.retrieve(remote.url, remote.checksum, scratch.name, scratch.parent, None, fetcher)
    return target


def owner_only(what: str) -> None:
    if home.visitor():
        raise HatelensError(f"Only this server's owner can {what}. Ask them.")


def hub_file(repository: str, file: str, revision: str | None = None) -> Path:
    """A file from the hub's cache. With a commit as `revision`, a cached one needs no network."""
    from huggingface_hub import hf_hub_download

    failure = f"Could not get '{repository}' from Hugging Face (check the name and the network)"
    with blaming(failure, Exception):  # the hub's errors share no base class
        return Path(hf_hub_download(repository, file, revision=revision))
