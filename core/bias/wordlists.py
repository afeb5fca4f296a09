"""The words that define a bias and measure it."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ..errors import choose
from ..files import read_settings
from ..home import ASSETS

SHIPPED = {path.stem: path for path in sorted((ASSETS / "wordlists").glob("*.toml"))}


class WordList(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    name: str = "your word list"
    defining_sets: list[list[str]] = Field(min_length=1)  # words that differ only in the group
    roles: dict[str, list[str]] = Field(min_length=2)  # each group's head word: its stereotypes
    targets: list[str] = []  # for MAC; by default, the words of the defining sets
    neutral: list[str] = []  # for MAC, in place of the roles
    rnsa_targets: list[str] = []  # by default, the last word of each set, and the last head word
    keep: list[str] = []  # words that name a group by definition, which hard debiasing spares

    @field_validator("defining_sets")
    @classmethod
    def _contrasting(cls, sets: list[list[str]]) -> list[list[str]]:
        if any(len(set(words)) < 2 for words in sets):
            raise ValueError("each set needs two or more different words")
        return sets

    @property
    def defining_words(self) -> list[str]:
        return list(dict.fromkeys(word for words in self.defining_sets for word in words))

    @property
    def identity_words(self) -> list[str]:
        words = [*self.defining_words, *self.roles, *self.targets, *self.rnsa_targets]
        return list(dict.fromkeys(words))

    @property
    def role_words(self) -> list[str]:
        return list(dict.fromkeys(word for words in self.roles.values() for word in words))


def load_word_list(source: str | Path | WordList) -> WordList:
    """A shipped list by name, or a TOML file of the same form."""
    if isinstance(source, WordList):
        return source
    path = source if Path(source).suffix else choose(SHIPPED, str(source), "word list")
    return read_settings(path, WordList)
