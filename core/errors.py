"""The one error type that a user can mend."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")


class HatelensError(Exception):
    """A fault in what the user gave or chose. The message names the cause and the cure.

    >>> try:
    ...     load_detector("nobody")
    ... except HatelensError as error:
    ...     print(error)
    """


def listed(names: Iterable[object], most: int = 12) -> str:
    """Names for a message, cut short where there are many."""
    shown = [str(name)[:60] for name in names]
    more = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def choose(options: Mapping[str, T], name: str, what: str) -> T:
    """Look a name up in any letter case, or say which names there are."""
    if name.lower() not in options:
        raise HatelensError(f"There is no {what} '{name}'. Choose from: {listed(options, 20)}.")
    return options[name.lower()]


@contextmanager
def as_user_error(what: str, *kinds: type[BaseException]) -> Iterator[None]:
    """Turn a library's complaint about the user's input into one line that starts with `what`."""
    try:
        yield
    except kinds as error:
        raise HatelensError(f"{what}: {_reason(error)}") from error


def without_options(message: object) -> str:
    """For a page, which has no command line. A message names its options in brackets alone."""
    return re.sub(r" \(--[^)]*\)", "", str(message))


def _reason(error: BaseException) -> str:
    if hasattr(error, "errors"):  # pydantic's own text runs to many lines
        return "; ".join(map(_fault, error.errors()[:3])) + "."
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return text.strip().splitlines()[0][:300]


def _fault(found: dict) -> str:
    """One of pydantic's findings, in the user's terms."""
    names = [f"'{part}'" if isinstance(part, str) else f"entry {part + 1}" for part in found["loc"]]
    place, limits = " of ".join(reversed(names)), found.get("ctx", {})
    match found["type"]:
        case "missing":
            return f"{place} is missing"
        case "extra_forbidden":
            return f"there is no setting called {place}"
        case "too_short":
            return f"{place} needs {limits['min_length']} or more entries"
        case "too_long":
            return f"{place} can have {limits['max_length']} entries at most"
        case "value_error":
            return f"in {place}, {limits['error']}" if place else str(limits["error"])
    wanted = re.sub(r"^\w+ should|, unable to parse.*", "", found["msg"])
    return f"{place or 'it'} should{wanted}" if wanted[0] == " " else f"{place}: {wanted}"
