"""From a model's name to a detector: a GRU's variant, an SSM's anchors, a hub classifier."""

import streamlit as st

from core.bias.variant import EmbeddingVariant
from core.datasets import mix
from core.detectors.protocol import Detector
from core.training.variants import find_gru, gru_name, new_gru_options
from pages.widgets import jobs
from pages.widgets.choices import (
    OTHER,
    dataset_names,
    edit_anchors,
    ensure_embedding,
    pick_variant,
    type_hub_model,
)
from pages.widgets.frame import escape_markdown
from pages.widgets.models import load_model
from pages.widgets.visitors import current_workspace


def resolve(name: str) -> Detector | None:
    """Draw whatever further choices the model has. None means that it is not there yet."""
    if name == "gru":
        return _gru(pick_variant())
    if name == OTHER:
        return load_model(typed) if (typed := type_hub_model()) else None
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
            st.error(escape_markdown(failure))
        st.info(
            f"No GRU has been trained for this choice. It would learn from {mix.NAME}, as the "
            "shipped ones did, which takes a few minutes and downloads the data sets that are "
            "missing."
        )
        if st.button("Train this GRU", type="primary", disabled=not dataset_names([mix.NAME])):
            options = new_gru_options(variant, current_workspace())
            jobs.train("gru", options["name"], options)
    return None
