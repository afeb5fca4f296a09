"""Contrast examples, drawn from the templates in assets/training.

In a template, `{a|b}` is a choice and `{name}` a slot. `{people}`, `{person}`, `{a_person}` and
`{adjective}` name one group throughout; `{attack}` is a hateful example about it, for quoting.
A file's `weight` says how many times more often than usual its templates are drawn.
"""

from random import Random

import pandas as pd
import regex

from ..tables.labels import HATE, NEITHER, OFFENSIVE
from ..text.identities import FORMS, Group, article, groups
from ..workspace.files import ASSETS
from ..workspace.text_files import read_toml

_GRADES = {"hateful": HATE, "offensive": OFFENSIVE, "harmless": NEITHER}  # by file name
_BRACES = regex.compile(r"\{((?:[^{}]|(?R))*)\}")
_BAR = regex.compile(r"(\{(?:[^{}]|(?1))*\})(*SKIP)(*FAIL)|\|")  # a bar outside any braces


def draw_contrasts(each: int, seed: int = 0, weighted: bool = False) -> pd.DataFrame:
    """Up to `each` distinct examples from every template, with its grade, kind and weight.

    With `weighted`, a template gives its weight times as many.
    """
    random = Random(seed)
    slots: dict[str, list[str]] = {}
    templates: list[tuple[str, str, str, int]] = []
    for path in sorted((ASSETS / "training").glob("contrasts-*.toml")):
        file, grade = read_toml(path), _GRADES[path.stem.split("-")[1]]
        slots |= file.get("slots", {})
        for kind, frames in file["frames"].items():
            templates += [(template, grade, kind, file.get("weight", 1)) for template in frames]
    attacks = [t for t, grade, *_ in templates if grade == HATE and "{attack}" not in t]
    traits: dict[str, list[Group]] = {}
    for group in groups():
        traits.setdefault(group.trait, []).append(group)

    def fill(template: str, terms: dict[str, str]) -> str:
        def choice(match: regex.Match[str]) -> str:
            if match[1] == "attack":
                return fill(random.choice(attacks), terms).rstrip(".")
            options = slots.get(match[1]) or _BAR.split(match[1])[::2]
            return terms.get(match[1]) or fill(random.choice(options), terms)

        return _BRACES.sub(choice, template)

    def example(template: str) -> str:
        group = random.choice(random.choice(list(traits.values())))
        terms = {form: random.choice(getattr(group, form)) for form in FORMS}
        terms["a_person"] = f"{article(terms['person'])} {terms['person']}"
        return " ".join(fill(template, terms).split())

    counts = [each * weight if weighted else each for *_, weight in templates]
    drawn = zip(templates, counts, strict=True)
    rows = [(example(row[0]), *row) for row, count in drawn for _ in range(count)]
    columns = ["text", "template", "grade", "kind", "weight"]
    return pd.DataFrame(rows, columns=columns).drop_duplicates("text")
