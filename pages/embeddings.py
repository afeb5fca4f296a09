from dataclasses import replace

import pandas as pd
import streamlit as st

from core.bias.change import decimals
from core.bias.costs import STRENGTHS
from core.bias.coverage import Coverage
from core.bias.methods import METHODS, method_title
from core.bias.metrics import HEADLINE, METRICS
from core.bias.variant import EmbeddingVariant
from pages.views.embeddings import costs, explore, lab, materials
from pages.widgets import controls, embeddings, show
from pages.widgets.choices import expert_settings, pick_settings, pick_variant
from pages.widgets.downloads import ensure_embedding
from pages.widgets.frame import fragment, page, showing_errors
from pages.widgets.walk import walk_through

VIEWS = {
    "Direction": lab.direction,
    "All metrics": lab.all_metrics,
    "Costs": costs.costs,
    "Explore": explore.explore,
    "Walk-through": walk_through,
    "Sun's table": lab.published,
    "Word list": materials.word_list,
    "Files": materials.files,
}


def card(name: str, before: pd.Series, change: pd.Series | None) -> tuple[str, ...]:
    metric = METRICS[name]
    if before["value"] is None:
        return metric.label, "n/a", "It needs two groups, and English sentiment words."
    meaning = f"{metric.meaning} {metric.fair} is fair."
    if change is None:
        interval = f"95% interval: {before['low']:z.3f} to {before['high']:z.3f}."
        return metric.label, f"{before['value']:z.3f}", f"{meaning} {interval}"
    form = f"z.{decimals(change)}f"
    interval = f"95% interval of the gain: {change['low']:+{form}} to {change['high']:+{form}}."
    values = f"{change['before']:{form}} → {change['after']:{form}}"
    return metric.label, values, f"{meaning} {interval}", change["verdict"]


def headline(variant: EmbeddingVariant, protocol: str) -> None:
    before, changes = embeddings.measured(variant.original, HEADLINE, protocol), {}
    if variant.debias != "none":
        changes = dict(embeddings.changed(variant, HEADLINE, protocol).iterrows())
    show.figures([card(name, before.loc[name], changes.get(name)) for name in HEADLINE])
    show.lacking(Coverage(**before.attrs))


def pick_protocol(changed: list[str]) -> str:
    tip = (
        "Exact spellings, Hu and Liu's sentiment words (a small download), and hard debiasing of "
        "the role words only. It holds for every view of this page."
    )
    if controls.switch("The paper's protocol", "paper", help=tip):
        changed.append("The paper's protocol")
        return "paper"
    return "default"


def prepare_strengths(variant: EmbeddingVariant, protocol: str) -> None:
    """Once the page is drawn, so that the slider's other stops need no computing."""
    each = [replace(variant, strength=strength) for strength in STRENGTHS]
    if st.session_state.get("strengths prepared") != (each, protocol):
        for other in each:
            embeddings.changed(other, HEADLINE, protocol)
            embeddings.moved(other, protocol)
        st.session_state["strengths prepared"] = (each, protocol)


@fragment
def laboratory() -> None:
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        variant = pick_variant()
        with expert_settings() as changed:
            variant, protocol = pick_settings(variant, changed), pick_protocol(changed)
        materials.manage_embedding(variant.embedding)
        materials.manage_word_list(variant.bias)
    if not ensure_embedding(variant.embedding):
        return
    with st.container(), showing_errors():
        about = METHODS[variant.debias].about
        st.caption(f"**Debiasing: {method_title(variant.debias)}.** {about}")
        headline(variant, protocol)
    view = controls.segments("View", list(VIEWS), "lab", label_visibility="collapsed")
    VIEWS[view](variant, protocol)
    if "strength" in METHODS[variant.debias].settings:
        prepare_strengths(variant, protocol)


with page("Embeddings"):
    laboratory()
