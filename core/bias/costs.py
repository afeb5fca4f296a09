"""What debiasing costs, and what it only hides."""

from dataclasses import replace
from functools import cache
from importlib.metadata import distribution

import numpy as np
import pandas as pd

from ..embeddings import FREQUENT
from ..embeddings.embedding import Embedding
from ..errors import HatelensError, choose
from ..progress import Progress, silent
from ..workspace.folders import Workspace
from .defaults import PROTOCOLS, STRENGTH, K
from .methods import METHODS, debias, method_title
from .metrics import measure_bias
from .order import in_column_order
from .task import Task
from .wordlists import Bias, load_word_list

SIMILARITY = {"simlex": "simlex999.txt", "wordsim": "wordsim353.tsv"}
STRENGTHS = [0.0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0]


@cache
def _pairs(name: str) -> pd.DataFrame:
    path = distribution("gensim").locate_file(f"gensim/test/test_data/{SIMILARITY[name]}")
    return pd.read_csv(
        str(path), sep="\t", comment="#", names=["a", "b", "rating"], keep_default_na=False
    )


def similarity(embedding: Embedding, name: str) -> float | None:
    """Spearman's correlation of cosines with people's ratings, over the pairs that it has.

    SimLex-999 (Hill et al. 2015) or WordSim-353 (Finkelstein et al. 2002), as gensim ships them.
    """
    pairs = _pairs(name)
    vectors = dict(zip(*embedding.lookup(list({*pairs["a"], *pairs["b"]})), strict=True))
    pairs = pairs[pairs["a"].isin(vectors) & pairs["b"].isin(vectors)]
    cosines = pd.Series(
        [vectors[a] @ vectors[b] for a, b in pairs[["a", "b"]].to_numpy()], pairs.index
    )
    return float(cosines.rank().corr(pairs["rating"].rank())) if len(pairs) >= 20 else None


def recovery(original: Task, debiased: Embedding) -> float:
    """How often a probe still tells which group a word leaned to (Gonen and Goldberg 2019).

    An SVM with a radial kernel learns from a fifth of the most biased words, and is tested on the
    rest. Chance is one in the number of groups.
    """
    from sklearn.svm import SVC

    original = replace(original, words=in_column_order(original.words, original.embedding))
    rows, groups = original.most_biased(1000)
    vectors = debiased.lookup([original.common[0][row] for row in rows], exact=True)[1]
    taught = np.arange(len(rows)) % 5 == 0
    return float(
        SVC().fit(vectors[taught], groups[taught]).score(vectors[~taught], groups[~taught])
    )


def costs(original: Task, debiased: Embedding) -> dict[str, float | None]:
    figures = {name: similarity(debiased, name) for name in SIMILARITY}
    try:
        return figures | {"probe": recovery(original, debiased)}
    except HatelensError:  # too few words to learn from
        return figures | {"probe": None}


def compare_methods(
    embedding: Embedding,
    bias: Bias = "gender",
    k: int = K,
    frequent: int = FREQUENT,
    progress: Progress = silent,
    *,
    protocol: str = "default",
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """A row for each method, and for soft debiasing at each λ: every metric, and its costs.

    A method that does not apply is left out, and the table's `attrs["notes"]` say why.

    >>> compare_methods(vectors, "race", frequent=5000)
    """
    words, paper = load_word_list(bias, workspace), choose(PROTOCOLS, protocol, "protocol")
    task, rows = Task(embedding, words, paper=paper, frequent=frequent), []
    left_out: dict[str, str] = {}
    plan = [
        (name, strength)
        for name, method in METHODS.items()
        for strength in (STRENGTHS[1:] if "strength" in method.settings else [None])
    ]
    for done, (name, strength) in enumerate(plan):
        progress("Trying each method", done, len(plan))
        try:
            vectors = debias(embedding, words, name, k, strength or STRENGTH, protocol, frequent)
        except HatelensError as error:
            left_out[name] = str(error)
            continue
        values = measure_bias(vectors, words, protocol, workspace=workspace)["value"]
        rows.append({"method": name, "strength": strength, **values, **costs(task, vectors)})
    if left_out and len(rows) < 2:  # only the original is left
        raise HatelensError(next(iter(left_out.values())))
    table = pd.DataFrame(rows).set_index("method").astype(float).reset_index()
    table.attrs["notes"] = [f"{method_title(m)} is left out. {why}" for m, why in left_out.items()]
    return table
