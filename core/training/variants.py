"""Which GRU goes with a choice of embedding and debiasing, and what to call a new one."""

import zlib
from itertools import count
from typing import Any

from ..bias.methods import METHODS
from ..bias.variant import EmbeddingVariant
from ..bias.wordlists import load_word_list
from ..datasets import mix
from ..detectors.card import Recipe
from ..detectors.store import list_models, read_card, shipped_models
from ..workspace.folders import Workspace


def gru_name(choice: EmbeddingVariant | Recipe) -> str:
    """A name for a GRU that holds just the settings that change it."""
    parts = ["gru", choice.embedding.replace("wiki-news-subwords-", "")[-32:]]
    if choice.debias != "none":
        parts += [choice.bias, choice.debias]
        usual = EmbeddingVariant("", "", "")
        settings = {name: getattr(choice, name) for name in METHODS[choice.debias].settings}
        parts += [
            f"{name[0]}{value:g}"
            for name, value in settings.items()
            if value != getattr(usual, name)
        ]
    name = "-".join(parts)
    return name if len(name) <= 64 else f"{name[:55]}-{zlib.crc32(name.encode()):08x}"


def find_gru(variant: EmbeddingVariant, workspace: Workspace) -> str | None:
    """A GRU trained with these settings, and with the word list as it stands now."""
    name, words = gru_name(variant), load_word_list(variant.bias, workspace)
    for card in list_models(workspace):
        same_words = card.word_list in (None, words) or card.name in shipped_models()
        is_plain_gru = card.recipe.kind == "gru" and not card.recipe.remedy
        if is_plain_gru and gru_name(card.recipe) == name and same_words:
            return card.name
    return None


def new_gru_options(variant: EmbeddingVariant, workspace: Workspace) -> dict[str, Any]:
    """The options of `train` for a GRU like the shipped ones, under a name that is free."""
    like = read_card(shipped_models()["gru"]).recipe
    wanted, taken = gru_name(variant), {card.name for card in list_models(workspace)}
    names = (f"{wanted[:60]}-{number}" if number else wanted for number in count())
    name = next(name for name in names if name not in taken)
    training = {"name": name, "dataset": mix.NAME, "units": like.units, "epochs": like.epochs}
    return variant.options | training
