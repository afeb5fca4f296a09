"""A text's dialect, by the TwitterAAE model (Blodgett, Green and O'Connor 2016).

It describes the text. It never tells a person's race.
"""

import html
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
import regex

from ..errors import as_user_error
from ..workspace.folders import Workspace
from .catalogue import fetch_dataset

# The model's two middle columns are not reliable, so their texts get no group.
DIALECTS = np.array(["African-American-aligned", "", "", "White-aligned"])
_TOKEN = regex.compile(r"https?://\S+|[@#]?\w+(?:['-]\w+)*|[.?!]+|\S")


@cache
def _model(folder: Path) -> tuple[dict[str, int], np.ndarray]:
    """Each word's row, and its likelihood under each of the four groups, adding up to 1."""
    with as_user_error(
        f"The files in {folder} are not as published", OSError, ValueError, IndexError
    ):
        lines = (folder / "model_vocab.txt").read_bytes().decode().rstrip("\n").split("\n")
        counts = np.loadtxt(folder / "model_count_table.txt")
        rows = {line.split("\t")[-1].strip(): row for row, line in enumerate(lines)}
    likelihood = (counts + 1) / counts.sum(axis=0)
    return rows, likelihood / likelihood.sum(axis=1, keepdims=True)


def dialect_mix(texts: Sequence[str], workspace: Workspace) -> np.ndarray:
    """(texts, 4) shares, by CVB0 with α = 1. Zeros where under 20% of the tokens are known."""
    rows, likelihood = _model(fetch_dataset("twitteraae", workspace))
    by_length: dict[int, dict[int, list[int]]] = {}
    for number, text in enumerate(texts):
        tokens = _TOKEN.findall(html.unescape(text).lower().replace("’", "'"))
        known = [rows[token] for token in tokens if token in rows]
        if known and len(known) >= 0.2 * len(tokens):
            by_length.setdefault(len(known), {})[number] = known
    mix = np.zeros((len(texts), 4))
    for length, group in by_length.items():
        priors = likelihood[np.array(list(group.values())).T]  # (tokens, texts, 4)
        beliefs, total = priors.copy(), priors.sum(axis=0)
        for place in list(range(length)) * 4:
            total -= beliefs[place]
            belief = priors[place] * (total + 1)
            beliefs[place] = belief / belief.sum(axis=1, keepdims=True)
            total += beliefs[place]
        mix[list(group)] = total / length
    return mix


def dialects(texts: Sequence[str], workspace: Workspace) -> np.ndarray:
    """Each text's largest share by name, or nothing."""
    mix = dialect_mix(texts, workspace)
    return np.where(mix.any(axis=1), DIALECTS[mix.argmax(axis=1)], "")
