"""Models from the Hugging Face hub. What is in its cache is used as it is, with no request."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import HatelensError, as_user_error
from .download import CONNECT_SECONDS

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WEIGHTS = ("model.safetensors", "pytorch_model.bin")


def cached_file(repository: str, file: str, revision: str | None = None) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    path = try_to_load_from_cache(repository, file, revision=revision)
    return Path(path) if isinstance(path, str) else None


def hub_file(repository: str, file: str, revision: str | None) -> Path:
    """The file in the hub's cache, downloaded first if it is missing."""
    from huggingface_hub import hf_hub_download

    if path := cached_file(repository, file, revision):
        return path
    with downloading(repository, revision):
        return Path(hf_hub_download(repository, file, revision=revision))


def is_cached(repository: str, revision: str) -> bool:
    """Whether a model's configuration, tokenizer and every part of its weights are here."""
    config = cached_file(repository, "config.json", revision)
    if config is None:
        return False
    folder = config.parent
    weights = [[file] for file in WEIGHTS]
    for index in folder.glob("*.index.json"):
        weights.append(json.loads(index.read_bytes())["weight_map"].values())
    has_weights = any(all((folder / part).exists() for part in parts) for parts in weights)
    tokenizers = ("tokenizer.json", "vocab.*", "*.model")
    return has_weights and any(any(folder.glob(pattern)) for pattern in tokenizers)


def download_size(repository: str, revision: str | None) -> int | None:
    """The bytes of a model's weights, if they are in one file."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    _commit(repository, revision)
    for file in WEIGHTS:
        with suppress(Exception):  # it is not there, and the hub's errors share no base class
            url = hf_hub_url(repository, file, revision=revision)
            return get_hf_file_metadata(url, timeout=CONNECT_SECONDS).size
    return None


@contextmanager
def downloading(repository: str, revision: str | None) -> Iterator[None]:
    """Around a download: the hub is asked beforehand, and what came is checked afterwards.

    Its client tries a dead server again for minutes, and checks a file's size alone.
    """
    commit, failure, problem = _commit(repository, revision), _failure(repository, revision), None
    try:
        yield
    except Exception as error:
        problem = error  # a damaged file may be its cause, and must not stay in the cache
    if damaged := _delete_damaged(repository, commit):
        raise HatelensError(f"{failure} because the checksum of {damaged[0]} is wrong: try again.")
    if problem and _is_network_error(problem):
        raise HatelensError(f"{failure} because the connection failed: try again.") from problem
    if problem:
        with as_user_error(failure, Exception):
            raise problem


def _failure(repository: str, revision: str | None) -> str:
    name = f"{repository}@{revision}" if revision and revision != MINILM_REVISION else repository
    return f"Could not download '{name}' from Hugging Face"


def _commit(repository: str, revision: str | None) -> str:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    failure = _failure(repository, revision)
    try:
        url = hf_hub_url(repository, "config.json", revision=revision)
        return get_hf_file_metadata(url, timeout=CONNECT_SECONDS).commit_hash
    except Exception as error:  # the hub's errors share no base class
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404) or type(error).__name__ == "HFValidationError":
            raise HatelensError(f"{failure}, which has no such public model.") from error
        raise HatelensError(f"{failure}, which does not answer: check the network.") from error


def _is_network_error(error: BaseException | None) -> bool:
    """Whether an HTTP client raised it, or the error that led to it."""
    if error is None:
        return False
    is_clients = type(error).__module__.startswith(("http", "urllib", "requests"))
    return is_clients or _is_network_error(error.__cause__)


def _delete_damaged(repository: str, commit: str) -> list[str]:
    """The cached files whose checksums are not those that the hub gives."""
    from huggingface_hub import HfApi

    damaged = []
    with suppress(Exception):  # nothing came, or this is a mirror that lists no checksums
        report = HfApi().verify_repo_checksums(repository, revision=commit)
        for mismatch in report.mismatches:
            damaged.append(mismatch["path"])
            link = report.verified_path / mismatch["path"]
            for path in (link.resolve(), link):
                path.unlink(missing_ok=True)
    return damaged
