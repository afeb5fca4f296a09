"""The words that define a bias and measure it."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from ..errors import HatelensError, as_user_error, choose
from ..workspace.files import ASSETS, atomic_write, safe_name
from ..workspace.folders import Workspace, default_workspace
from ..workspace.text_files import read_settings, to_toml

SHIPPED = {
    name: ASSETS / "wordlists" / f"{name}.toml" for name in ("gender", "race", "religion", "age")
}
MAX_WORDS, MAX_GROUPS = 5000, 20


class WordList(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    name: str = "your word list"
    defining_sets: list[list[str]] = Field(min_length=1)  # words that differ only in the group
    roles: dict[str, list[str]] = Field(
        min_length=2, max_length=MAX_GROUPS
    )  # each group's head word: its stereotypes
    targets: list[str] = []  # for MAC; by default, the words of the defining sets
    neutral: list[str] = []  # for MAC, in place of the roles
    rnsa_targets: list[str] = []  # by default, the sets' last column and its head word
    keep: list[str] = []  # words that name a group by definition, which hard debiasing spares

    @field_validator("defining_sets")
    @classmethod
    def _contrasting(cls, sets: list[list[str]]) -> list[list[str]]:
        if any(len(set(words)) < 2 for words in sets):
            raise ValueError("each set needs two or more different words")
        return sets

    @model_validator(mode="after")
    def _sized(self) -> "WordList":
        lists = [
            *self.defining_sets,
            *self.roles.values(),
            self.targets,
            self.neutral,
            self.keep,
            self.rnsa_targets,
        ]
        if sum(map(len, lists)) > MAX_WORDS:
            raise ValueError(f"the limit is {MAX_WORDS:,} words")
        if not all(self.roles.values()):
            raise ValueError("each group needs a role word or more")
        return self

    @property
    def contrasts(self) -> list[list[str]]:
        """The sets that have a word for each group, in the order of the head words.

        A head word takes the place in the sets at which it stands, or else the first free one.
        Which that is depends on the order of lines, so call `in_column_order` first.
        """
        heads = [head.lower() for head in self.roles]
        sets = [members for members in self.defining_sets if len(members) == len(heads)]
        places: dict[str, int] = {}
        for place, column in enumerate(zip(*sets, strict=True)):
            named = [
                head for head in heads if head in map(str.lower, column) and head not in places
            ]
            places |= dict.fromkeys(named[:1], place)
        free = (place for place in range(len(heads)) if place not in places.values())
        order = [places[head] if head in places else next(free) for head in heads]
        return [[members[place] for place in order] for members in sets] or [list(self.roles)]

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


Bias = str | Path | WordList | Mapping[str, Any]  # a word list, or what `load_word_list` takes


def load_word_list(source: Bias, workspace: Workspace | None = None) -> WordList:
    """A shipped or saved list by name, or a TOML file or a dict of the same form."""
    if isinstance(source, WordList):
        return source
    if isinstance(source, Mapping):
        with as_user_error("The word list has a fault", ValueError):
            return WordList.model_validate(source)
    if str(source).lower() in SHIPPED:
        return _shipped(str(source).lower())
    workspace = workspace or default_workspace()
    if Path(source).suffix:
        return read_settings(workspace.readable(source), WordList)
    return read_settings(choose(word_lists(workspace), str(source), "word list"), WordList)


@cache
def _shipped(name: str) -> WordList:
    return read_settings(SHIPPED[name], WordList)


def word_lists(workspace: Workspace) -> dict[str, Path]:
    return SHIPPED | {
        path.stem: path for path in sorted(workspace.folder("wordlists").glob("*.toml"))
    }


def save_word_list(
    words: WordList, name: str, workspace: Workspace, overwrite: bool = False
) -> str:
    """Keep a list under a name, which `--bias` and every page then take."""
    name = _free_name(name, workspace, overwrite)
    target = workspace.folder("wordlists") / f"{name}.toml"
    workspace.require_room(target)
    with atomic_write(target) as scratch:
        scratch.write_text(to_toml(words.model_copy(update={"name": name})), "utf-8")
    return name


def rename_word_list(name: str, new: str, workspace: Workspace) -> str:
    source, new = _own_file(name, workspace), _free_name(new, workspace)
    words = read_settings(source, WordList)
    with as_user_error(f"Cannot rename {name}", OSError):
        source.rename(source.with_stem(new))
    return save_word_list(words, new, workspace, overwrite=True)  # its name is inside it too


def delete_word_list(name: str, workspace: Workspace) -> None:
    """A model that was debiased with it has its own copy."""
    _own_file(name, workspace).unlink()


def _own_file(name: str, workspace: Workspace) -> Path:
    if name in SHIPPED:
        raise HatelensError(f"'{name}' ships with hatelens, and cannot be deleted or renamed.")
    return choose(word_lists(workspace), name, "word list")


def _free_name(name: str, workspace: Workspace, overwrite: bool = False) -> str:
    name = safe_name(name.replace(".", "-"), "word list")
    if name in SHIPPED or (name in word_lists(workspace) and not overwrite):
        raise HatelensError(f"A word list called '{name}' exists. Choose another name.")
    return name
