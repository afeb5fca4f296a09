"""How long work says where it has got to."""

from typing import Protocol


class Progress(Protocol):
    """Called often. `figures` carries extras, such as a training loss."""

    def __call__(self, stage: str, done: float, total: float, **figures: float) -> None: ...


def silent(stage: str, done: float, total: float, **figures: float) -> None:
    """The default: report nothing."""
