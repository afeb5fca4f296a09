"""Downloads of publishers' files, with a checksum."""

from dataclasses import dataclass
from pathlib import Path

from ..errors import HatelensError
from ..progress import Progress, silent
from .files import atomic_write
from .folders import Workspace

CONNECT_SECONDS = 8  # to wait for a server's answer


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


def download(
    remote: Remote, folder: Path, workspace: Workspace, progress: Progress = silent
) -> Path:
    """The file in `folder`, fetched first unless it is there."""
    target = folder / remote.file
    if target.exists():
        return target
    workspace.require_owner(f"download {remote.file}")

    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    meter = _Meter(f"Downloading {remote.file}", progress)
    fetcher = pooch.HTTPDownloader(progressbar=meter, chunk_size=1 << 20, timeout=CONNECT_SECONDS)
    failure, cure = f"Could not download {remote.url}", f"try again, or put the file at {target}."
    with atomic_write(target) as scratch:
        try:
            pooch.retrieve(remote.url, remote.checksum, scratch.name, scratch.parent, None, fetcher)
        except requests.HTTPError as error:
            reason = (
                f"its server answered {getattr(error.response, 'status_code', 'with an error')}"
            )
            raise HatelensError(f"{failure} because {reason}: {cure}") from error
        except requests.RequestException as error:
            raise HatelensError(f"{failure} because the connection failed: {cure}") from error
        except ValueError as error:
            raise HatelensError(f"{failure} because its checksum is wrong: {cure}") from error
    return target
