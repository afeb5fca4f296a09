"""The names of the groups that the publishers' files give in codes."""

from collections.abc import Iterable
from functools import cache

import regex

from ..workspace.files import ASSETS
from ..workspace.text_files import read_toml


@cache
def target_names() -> dict:
    return read_toml(ASSETS / "targets.toml")


def joined(groups: Iterable[str]) -> str:
    return "|".join(sorted({g.strip() for g in groups} - {"", "none", "None", "notgiven"}))


_NOBODY = ("", "none", "notgiven", "notargetrecorded")


def vidgen_targets(codes: str) -> str:
    names, parts = target_names()["vidgen"], [code.strip().split(".") for code in codes.split(",")]
    named = [names.get(first, "other targets") for first, *_ in parts if first not in _NOBODY]
    if any(part[1:] == ["wom"] for part in parts):
        named.append("women")
    return joined(named)


@cache
def sbic_target(typed: str) -> str:
    patterns, typed = target_names()["sbic"].items(), typed.strip().lower()
    found = (name for name, pattern in patterns if regex.fullmatch(pattern, typed))
    return next(found, "other targets") if typed else ""
