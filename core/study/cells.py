"""One model on one data set. Its predictions are kept under a key made of its inputs."""

import hashlib

import numpy as np
import pandas as pd
from scipy.special import expit

from ..bias.wordlists import load_word_list
from ..datasets.dataset import Dataset
from ..embeddings.catalogue import load_embedding
from ..home import home, replacing
from ..models.detector import Detector
from ..models.encoder import EncoderNetwork, revision_of
from ..models.encodings import encode
from ..models.kinds import KINDS
from ..models.network import post_logits
from ..models.recipe import Recipe
from ..models.store import restore
from ..models.training import fit_model
from ..progress import Progress


def run_cell(recipe: Recipe, dataset: Dataset, progress: Progress) -> pd.DataFrame:
    """`label` and `p_hate` for the test posts."""
    path = home("cache", "cells") / f"{_key(recipe, dataset, progress)}.parquet"
    if not path.exists():
        detector = restore(*fit_model(recipe, dataset, "cell", progress))
        test = dataset.split("test")
        p_hate = _predict(detector, test["text"].tolist(), progress)
        with replacing(path) as scratch:
            test[["label"]].assign(p_hate=p_hate).to_parquet(scratch)
    return pd.read_parquet(path)


def _key(recipe: Recipe, dataset: Dataset, progress: Progress) -> str:
    options, inputs = KINDS[recipe.kind].options, [recipe.model_dump_json(), dataset.checksum]
    if "encoder" in options:
        inputs.append(revision_of(recipe.encoder))
    if "embedding" in options:
        inputs.append(load_embedding(recipe.embedding, progress).store.checksum)
        inputs.append(load_word_list(recipe.bias).model_dump_json())
    return hashlib.sha256(" ".join(inputs).encode()).hexdigest()[:32]


def _predict(detector: Detector, texts: list[str], progress: Progress) -> np.ndarray:
    """Models on one frozen encoder share its vectors for the test posts too."""
    network, recipe = getattr(detector, "network", None), detector.card.recipe
    if isinstance(network, EncoderNetwork) and not recipe.fine_tuned:
        return expit(post_logits(network, encode(network.encoder, texts, recipe.layer, progress)))
    return detector.predict(texts, progress)
