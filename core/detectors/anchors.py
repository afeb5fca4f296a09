"""The words that span each class's space in a Space Model."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from ..errors import choose
from ..workspace.files import ASSETS
from ..workspace.folders import Workspace, default_workspace
from ..workspace.text_files import read_settings

SHIPPED = {path.stem: path for path in sorted((ASSETS / "anchors").glob("*.toml"))}
Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class Anchors(BaseModel):
    """The words that span each class's space.

    >>> Anchors(hate=["vermin", "filth"], non_hate=["welcome", "friend"])
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    hate: list[Word] = Field(min_length=2, max_length=100)
    non_hate: list[Word] = Field(min_length=2, max_length=100)
    # A third space, for abuse of any kind. Only a fine-tuned Space Model learns it.
    offensive: list[Word] = Field(default=[], max_length=100, exclude_if=lambda words: not words)

    @property
    def words(self) -> list[str]:
        """Those that decide hate, to which explanations give cosines."""
        return self.hate + self.non_hate

    @model_validator(mode="after")
    def _distinct(self) -> "Anchors":
        lower = [word.lower() for word in self.words]
        if twice := {word for word in lower if lower.count(word) > 1}:
            raise ValueError(f"an anchor stands twice: {', '.join(sorted(twice))}")
        return self


def load_anchors(source: str, workspace: Workspace | None = None) -> Anchors:
    """`fahim`, `hatelens`, or a TOML file of the same form."""
    if "." in source:
        return read_settings((workspace or default_workspace()).readable(source), Anchors)
    return read_settings(choose(SHIPPED, source, "anchors"), Anchors)


def default_anchors(kind: str, positive: str) -> Anchors:
    """Ours are words of hate, and serve our pooling. The paper's are swear words."""
    return load_anchors("hatelens" if kind == "space" and positive == "hate" else "fahim")
