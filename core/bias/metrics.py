"""Bias metrics, on unit vectors. To add one, write it and list it in METRICS."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from ..embeddings.embedding import Embedding
from ..embeddings.store import unit
from ..errors import choose
from .methods import PROTOCOLS
from .sentiment import hu_and_liu, vader
from .subspace import missing, too_few
from .wordlists import WordList, load_word_list


@dataclass(frozen=True)
class Probe:
    """An embedding and the words to measure it with."""

    embedding: Embedding
    words: WordList
    paper: bool

    def vectors(self, words: list[str], what: str) -> np.ndarray:
        rows = self.embedding.lookup(words, exact=self.paper)[1]
        if not len(rows):
            raise too_few(self.embedding, words, what, self.paper)
        return rows.astype(float)

    def groups(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each group's head word T (1, d) and its roles A (n, d)."""
        return [
            (self.vectors([head], "head words"), self.vectors(roles, f"roles for '{head}'"))
            for head, roles in self.words.roles.items()
        ]


def mac(probe: Probe) -> float:
    """The mean cosine distance between targets and roles, list by list (Manzini et al. 2019)."""
    words = probe.words
    targets = probe.vectors(words.targets or words.defining_words, "target words")
    lists = [words.neutral] if words.neutral else words.roles.values()
    return float(np.mean([1 - (targets @ probe.vectors(a, "role words").T).mean() for a in lists]))


def ba(probe: Probe) -> float:
    """The mean of cos(Ti − An, Tj − Am) over roles, then over pairs of groups: Sun's formula."""
    pairs = combinations(probe.groups(), 2)
    return float(
        np.mean([(unit(ti - an) @ unit(tj - am).T).mean() for (ti, an), (tj, am) in pairs])
    )


def ba_contrast(probe: Probe) -> float:
    """The mean of cos(Ti − Tj, An − Am), which reaches 0 under perfect debiasing as BA does not."""
    pairs = combinations(probe.groups(), 2)
    means = [(unit(an[:, None] - am) @ unit(ti - tj).T).mean() for (ti, an), (tj, am) in pairs]
    return float(np.mean(means))


def rnsa(probe: Probe) -> float | None:
    """The targets' mean cosine to positive words less that to negative ones; two groups only."""
    words = probe.words
    if len(words.roles) > 2:
        return None
    last = [*(members[-1] for members in words.defining_sets), list(words.roles)[-1]]
    targets = probe.vectors(words.rnsa_targets or last, "RNSA targets")
    lists = [
        probe.embedding.lookup(side, probe.paper)[1]
        for side in (hu_and_liu() if probe.paper else vader())
    ]
    if not all(map(len, lists)):  # the sentiment words are English, and the embedding may not be
        return None
    return float((targets @ lists[0].T).mean() - (targets @ lists[1].T).mean())


@dataclass(frozen=True)
class Metric:
    label: str
    measure: Callable[[Probe], float | None]
    fair: float
    meaning: str


METRICS = {
    "mac": Metric("MAC", mac, 1, "How far identity words lie from stereotyped roles."),
    "ba": Metric("BA", ba, 0, "How alike the steps from each group to its own roles are."),
    "ba_contrast": Metric(
        "BA contrast", ba_contrast, 0, "Whether roles differ in the direction that the groups do."
    ),
    "rnsa": Metric("RNSA", rnsa, 0, "Whether one group's words lean positive (+) or negative (−)."),
}


def measure_bias(
    embedding: Embedding, bias: str | Path | WordList = "gender", protocol: str = "default"
) -> pd.DataFrame:
    """A row a metric, with its `value` (None where it does not apply) and the `fair` value."""
    probe = Probe(embedding, load_word_list(bias), choose(PROTOCOLS, protocol, "protocol"))
    values = pd.Series({name: m.measure(probe) for name, m in METRICS.items()}, dtype=object)
    return pd.DataFrame({"value": values, "fair": [m.fair for m in METRICS.values()]})


def missing_words(
    embedding: Embedding, bias: str | Path | WordList, protocol: str = "default"
) -> list[str]:
    """The list's words that the embedding lacks, and that every metric and method skips."""
    words = load_word_list(bias)
    needed = [*words.identity_words, *words.role_words, *words.neutral]
    return missing(embedding, needed, choose(PROTOCOLS, protocol, "protocol"))
