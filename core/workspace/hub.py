"""Models from the Hugging Face hub. What is in its cache is used as it is, with no request."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import HatelensError, as_user_error
from .download import CONNECT_SECONDS

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"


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
    """Whether a model's configuration, weights and tokenizer are all here."""
    config = cached_file(repository, "config.json", revision)
    needs = (("*.safetensors", "pytorch_model*.bin"), ("tokenizer.json", "vocab.*", "*.model"))
    return config is not None and all(
        any(any(config.parent.glob(pattern)) for pattern in either) for either in needs
    )


@contextmanager
def downloading(repository: str, revision: str | None) -> Iterator[None]:
    """Asks the hub once beforehand, since its client tries a dead server again for minutes."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    failure = f"Could not download '{repository}' from Hugging Face"
    try:
        url = hf_hub_url(repository, "config.json", revision=revision)
        get_hf_file_metadata(url, timeout=CONNECT_SECONDS)
    except Exception as error:  # the hub's errors share no base class
        status = getattr(getattr(error, "response", None), "status_code", None)
        if status in (401, 403, 404) or type(error).__name__ == "HFValidationError":
            raise HatelensError(f"{failure}, which has no such public model.") from error
        raise HatelensError(f"{failure}, which does not answer: check the network.") from error
    with as_user_error(failure, Exception):
        yield
