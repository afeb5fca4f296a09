"""From a model's name to a detector: a GRU's variant, an SSM's anchors, a hub classifier."""

import zlib
from itertools import count

import streamlit as st

import core
from core.bias.methods import METHODS
from core.bias.wordlists import load_word_list
from core.datasets import mix
from core.models.detector import Detector
from core.models.recipe import Recipe
from core.models.store import HUB, shipped

from . import jobs, loaded
from .choices import Variant, dataset_names, edit_anchors, is_ready, pick_variant
from .frame import plain

OTHER = "A Hugging Face classifier…"


def resolve(name: str) -> Detector | None:
    """Draw whatever further choices the model has. None means that it is not there yet."""
    if name == "gru":
        return _gru(pick_variant())
    if name == OTHER:
        repository = st.text_input(
            "Hugging Face repository",
            placeholder="unitary/toxic-bert",
            width=400,
            help="Add #LABEL to say which of its labels means hate.",
        ).strip()
        return loaded.detector(HUB + repository) if repository else None
    detector = loaded.detector(name)
    if detector.card.recipe.kind == "ssm" and (start := detector.card.recipe.anchors):
        from core.models.space_training import with_anchors

        with st.expander("Edit the anchor words. SSM trains nothing, so a change applies at once."):
            anchors = edit_anchors(start, name)
        return detector if anchors == start else with_anchors(detector, anchors)
    return detector


def _name(choice: Variant | Recipe) -> str:
    """A name for a GRU that holds just the settings that change it."""
    parts = ["gru", choice.embedding.replace("wiki-news-subwords-", "")[-32:]]
    if choice.debias != "none":
        parts += [choice.bias, choice.debias]
        usual = Variant("", "", "")
        settings = {name: getattr(choice, name) for name in METHODS[choice.debias].settings}
        parts += [
            f"{name[0]}{value:g}"
            for name, value in settings.items()
            if value != getattr(usual, name)
        ]
    name = "-".join(parts)
    return name if len(name) <= 64 else f"{name[:55]}-{zlib.crc32(name.encode()):08x}"


def _gru(variant: Variant) -> Detector | None:
    name = _name(variant)
    for card in core.list_models():
        same_words = (
            card.word_list in (None, load_word_list(variant.bias)) or card.name in shipped()
        )
        if card.recipe.kind == "gru" and _name(card.recipe) == name and same_words:
            return loaded.detector(card.name)
    job = jobs.current()
    if job and job.running:
        jobs.watch(job)
    elif is_ready(variant.embedding):
        if job and job.name.startswith(name[:60]) and (failure := job.failure()):
            st.error(plain(failure))
        st.info(
            f"No GRU has been trained for this choice. It would learn from {mix.NAME}, as the "
            "shipped ones did, which takes a few minutes and downloads the data sets that are "
            "missing."
        )
        if st.button("Train this GRU", type="primary", disabled=not dataset_names([mix.NAME])):
            like = loaded.detector("gru").card.recipe
            taken = {card.name for card in core.list_models()}  # by one from an earlier word list
            name = next(
                free for n in count() if (free := f"{name[:60]}-{n}" if n else name) not in taken
            )
            jobs.train(
                "gru",
                name,
                variant.options | {"dataset": mix.NAME, "units": like.units, "epochs": like.epochs},
            )
    return None
