"""From a model's name to a detector: a GRU's variant, an SSM's anchors, a hub classifier."""

import streamlit as st

from core.bias.variant import EmbeddingVariant
from core.datasets import mix
from core.detectors.protocol import Detector
from core.training.variants import find_gru, gru_name, new_gru_options
from pages.widgets import jobs
from pages.widgets.anchors import edit_anchors
from pages.widgets.choices import (
    OTHER,
    pick_variant,
    trainable_datasets,
    type_hub_model,
    with_settings,
)
from pages.widgets.downloads import ensure_embedding, ensure_model
from pages.widgets.frame import plain_message
from pages.widgets.models import load_model
from pages.widgets.visitors import current_workspace


def resolve(name: str) -> Detector | None:
    """Draw whatever further choices the model has. None means that it is not there yet."""
    if name == "gru":
        with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
            variant = with_settings(pick_variant())
        return _gru(variant)
    if name == OTHER and not (name := type_hub_model("model repository")):
        st.info("Type the name of a classifier on Hugging Face.")
        return None
    if not ensure_model(name):
        return None
    detector = load_model(name)
    if detector.card.recipe.kind == "ssm" and (start := detector.card.recipe.anchors):
        with st.expander("Edit the anchor words. SSM trains nothing, so a change applies at once."):
            anchors = edit_anchors(start, name)
        if anchors != start:
            from core.detectors.networks.restoring import with_anchors  # which loads torch

            return with_anchors(detector, anchors)
    return detector


def _gru(variant: EmbeddingVariant) -> Detector | None:
    if name := find_gru(variant, current_workspace()):
        return load_model(name)
    job = jobs.current()
    if job and job.running:
        jobs.watch(job)
    elif ensure_embedding(variant.embedding):
        if job and job.name.startswith(gru_name(variant)[:60]) and (failure := job.failure()):
            st.error(plain_message(failure))
        st.info(
            "No GRU has been trained for this choice. It would learn from the same posts as the "
            "shipped ones. That takes a few minutes, and downloads any data set that is missing."
        )
        if not trainable_datasets([mix.NAME]):
            st.caption("Only this server's owner can download them.")
        elif st.button("Train this GRU", type="primary"):
            options = new_gru_options(variant, current_workspace())
            jobs.train("gru", options["name"], options)
    return None
