"""Posts into windows of a static embedding's vectors, for the GRU."""

from collections.abc import Sequence

import numpy as np

from ..bias.methods import apply_method
from ..bias.task import Task
from ..bias.wordlists import load_word_list
from ..embeddings.catalogue import load_embedding
from ..errors import HatelensError
from ..text.words import Words
from ..workspace.folders import Workspace
from .card import Card
from .windows import Windows, cut_windows


class VectorReader:
    """Every variant gets unit vectors. A word that the embedding lacks is row 0, all zeros."""

    def __init__(self, card: Card, workspace: Workspace) -> None:
        recipe = card.recipe
        embedding = load_embedding(recipe.embedding, workspace=workspace)
        if embedding.store.checksum != card.pin:
            raise HatelensError(
                f"{card.name} was trained on other vectors than this {embedding.name}. "
                "Train it again."
            )
        self.embedding = embedding
        if recipe.debias != "none":
            # The groups stay in the card's order, so that the vectors are those it was trained on.
            words = load_word_list(card.word_list or recipe.bias, workspace)
            paper = card.protocol == "sun"
            task = Task(embedding, words, recipe.k, recipe.strength, paper, recipe.frequent)
            self.embedding = apply_method(recipe.debias, task)

    def read(self, posts: Sequence[Words]) -> Windows:
        distinct = dict.fromkeys(form for post in posts for form in " ".join(post.forms).split())
        found, rows = self.embedding.lookup(list(distinct))
        index = {form: row for row, form in enumerate(found, 1)}
        pieces, first = [], 0
        for post in posts:
            # An emoji's form is its name, which may be several words.
            parts = [(p, word) for word, form in enumerate(post.forms, first) for p in form.split()]
            pieces.append(([index.get(p, 0) for p, _ in parts], [word for _, word in parts]))
            first += len(post.forms)
        return cut_windows(pieces, [], [], np.pad(rows, ((1, 0), (0, 0))))
