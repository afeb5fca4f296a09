import streamlit as st

from core.bias.change import decimals
from core.bias.coverage import coverage
from core.bias.metrics import HEADLINE, METRICS
from core.bias.variant import EmbeddingVariant
from pages.views.embeddings import costs, explore, lab, materials
from pages.widgets import embeddings, show
from pages.widgets.choices import IN_URL, ensure_embedding, pick_one, pick_variant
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


def card(name: str, variant: EmbeddingVariant, protocol: str) -> tuple[str, ...]:
    metric = METRICS[name]
    value, _, low, high, _ = embeddings.measured(variant.original, HEADLINE, protocol).loc[name]
    if value is None:
        return metric.label, "n/a", "It needs two groups, and English sentiment words."
    meaning = f"{metric.meaning} {metric.fair} is fair."
    if variant.debias == "none":
        interval = f"With other words: {low:z.3f} to {high:z.3f}."
        return metric.label, f"{value:z.3f}", f"{meaning} {interval}"
    change = embeddings.changed(variant, HEADLINE, protocol).loc[name]
    form = f"z.{decimals(change)}f"
    interval = (
        f"Gain towards fair, with other words: {change['low']:+{form}} to {change['high']:+{form}}."
    )
    values = f"{change['before']:{form}} → {change['after']:{form}}"
    return metric.label, values, f"{meaning} {interval}", change["verdict"]


def headline(variant: EmbeddingVariant, protocol: str) -> None:
    show.figures([card(name, variant, protocol) for name in HEADLINE])
    original, words = embeddings.original(variant.embedding), embeddings.word_list(variant)
    show.lacking(coverage(original, words, exact=protocol == "paper"))


def pick_protocol() -> str:
    paper = st.toggle(
        "The paper's protocol",
        key="paper",
        help=(
            "Exact spellings, Hu and Liu's sentiment words (a small download), and hard "
            "debiasing of the role words only. It holds for every view of this page."
        ),
        **IN_URL,
    )
    return "paper" if paper else "default"


@fragment
def laboratory() -> None:
    st.session_state.update(st.session_state.pop("added", {}))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        variant, protocol = pick_variant(), pick_protocol()
    if not ensure_embedding(variant.embedding):
        return
    with st.container(), showing_errors():
        headline(variant, protocol)
    view = pick_one("View", list(VIEWS), "lab", label_visibility="collapsed")
    VIEWS[view](variant, protocol)


with page("Embeddings"):
    laboratory()
