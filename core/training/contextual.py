"""Debiasing a frozen encoder's token vectors, with the methods for static embeddings.

The transforms are fitted to words as the encoder reads them alone. In a post a group's mark is
spread over all the tokens, so every token is moved: none is spared, and none is equalised.
"""

import tempfile
from pathlib import Path

import numpy as np

from ..bias.methods import debias
from ..detectors.card import Card
from ..detectors.networks.encoder import Encoder
from ..detectors.networks.space import layer_means
from ..embeddings import BUILTIN
from ..embeddings.catalogue import load_embedding
from ..embeddings.embedding import Embedding
from ..embeddings.store import Store, write_store
from ..text.words import split_words
from ..workspace.folders import Workspace

MOST_WORDS = 5000


def fit_maps(encoder: Encoder, card: Card, workspace: Workspace) -> np.ndarray:
    """(maps, d + 1, d): a matrix, and under it a shift, for each step of the recipe's method."""
    recipe, words = card.recipe, card.word_list
    assert words is not None
    builtin = load_embedding(BUILTIN, workspace=workspace)
    common = builtin.store.words[: min(MOST_WORDS, recipe.frequent)].to_pylist()
    listed = list(dict.fromkeys([*words.identity_words, *words.role_words, *words.keep, *common]))
    windows = encoder.reader.read([split_words(word) for word in listed])
    rows = layer_means(encoder, windows)[recipe.layer].cpu().numpy()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        block = [listed[post] for post in windows.post], rows
        write_store(Path(folder, "words"), [block], f"{encoder.revision} {recipe.layer} {listed}")
        alone = Embedding(encoder.name, Store(Path(folder, "words")))
        steps = debias(alone, words, recipe.debias, recipe.k, recipe.strength).transforms
    images = np.array(
        [step.affine(np.eye(encoder.width + 1, encoder.width, dtype=np.float32)) for step in steps]
    )
    images[:, :-1] -= images[:, -1:]
    return images
