"""The debiasing methods. To add one, write a function from a Task to transforms, and list it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf

from ..embeddings import FREQUENT
from ..embeddings.embedding import Embedding
from ..embeddings.transform import Transform
from ..errors import HatelensError, choose
from ..workspace.folders import Workspace
from . import geometric, learned
from .defaults import PROTOCOLS, STRENGTH, K
from .order import in_column_order
from .task import Task
from .wordlists import Bias, load_word_list


@dataclass(frozen=True)
class Method:
    fit: Callable[[Task], list[Transform]]
    about: str
    settings: tuple[str, ...] = ()  # which of k, strength and frequent change it
    label: str = ""  # its name on a page, where that is not just its own with a capital


METHODS = {
    "none": Method(lambda task: [], "The embedding as it is."),
    "hard": Method(geometric.hard, "Removes the bias directions from neutral words.", ("k",)),
    "soft": Method(geometric.soft, "Shrinks the bias directions in all words.", ("k", "strength")),
    "projection": Method(
        geometric.projection, "Removes the bias directions from all words.", ("k",)
    ),
    "inlp": Method(
        learned.inlp,
        "Removes what linear classifiers find, again and again.",
        ("frequent",),
        "INLP",
    ),
    "leace": Method(
        learned.leace, "The least change that blinds linear classifiers.", ("frequent",), "LEACE"
    ),
    "double-hard": Method(
        learned.double_hard, "Hard debiasing, with word frequency removed first.", ("k", "frequent")
    ),
    "half-sibling": Method(geometric.half_sibling, "Subtracts what the group words predict."),
    "random": Method(geometric.random, "A control: a random change that debiases nothing."),
}


def method_title(name: str) -> str:
    return METHODS[name].label or name.capitalize() if name in METHODS else name


def debias(
    embedding: Embedding,
    bias: Bias = "gender",
    method: str = "hard",
    k: int = K,
    strength: float = STRENGTH,
    protocol: str = "default",
    frequent: int = FREQUENT,
    *,
    workspace: Workspace | None = None,
) -> Embedding:
    """A view of the embedding through fitted transforms. No copy of the matrix is made.

    >>> debias(vectors, "gender", method="hard").plot()
    """
    words = in_column_order(load_word_list(bias, workspace), embedding)
    paper = choose(PROTOCOLS, protocol, "protocol")
    return apply_method(method, Task(embedding, words, k, strength, paper, frequent))


def apply_method(method: str, task: Task) -> Embedding:
    """Debias with the groups in the task's own order, which seeds double-hard's k-means."""
    fit = choose(METHODS, method, "debiasing method").fit
    if not 0 <= task.strength < inf:
        raise HatelensError(f"The strength λ is {task.strength}. Give 0 or more.")
    if task.frequent < 1:
        raise HatelensError(f"The number of frequent words is {task.frequent}. Give 1 or more.")
    if method.lower() != "none":
        _ = task.basis  # any method refuses a list that the embedding lacks
    return replace(task.embedding, transforms=(*task.embedding.transforms, *fit(task)))
