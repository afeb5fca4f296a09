import streamlit as st

from core.bias.metrics import HEADLINE, METRICS, missing_words
from core.bias.variant import EmbeddingVariant
from pages.views.embeddings import lab, materials
from pages.widgets import embeddings, show
from pages.widgets.choices import is_ready, pick_one, pick_variant
from pages.widgets.frame import escape_markdown, fragment, page, showing_errors
from pages.widgets.visitors import current_workspace
from pages.widgets.walk import walk_through

VIEWS = {
    "Direction": lab.direction,
    "All metrics": lab.all_metrics,
    "Costs": lab.costs,
    "Explore": lab.explore,
    "Walk-through": walk_through,
    "Sun's table": lab.published,
    "Word list": materials.word_list,
    "Files": materials.files,
}


def headline(variant: EmbeddingVariant, protocol: str) -> None:
    before, after = (
        embeddings.measured(v, HEADLINE, protocol) for v in (variant.original, variant)
    )
    cards: list[tuple[str, ...]] = []
    for name in HEADLINE:
        metric, old, (new, _, low, high, _) = (
            METRICS[name],
            before.at[name, "value"],
            after.loc[name],
        )
        if new is None:
            cards.append((metric.label, "n/a", "It needs two groups, and English sentiment words."))
            continue
        gain = abs(old - metric.fair) - abs(new - metric.fair)
        change = "no change" if abs(gain) < 5e-4 else "fairer" if gain > 0 else "less fair"
        meaning = (
            f"{metric.meaning} {metric.fair} is fair. With other words: {low:z.3f} to {high:z.3f}."
        )
        if variant.debias == "none":
            cards.append((metric.label, f"{old:z.3f}", meaning))
        else:
            cards.append((metric.label, f"{old:z.3f} → {new:z.3f}", meaning, change))
    show.figures(cards)
    original = embeddings.original(variant.embedding)
    if lacking := missing_words(original, variant.bias, protocol, current_workspace()):
        st.warning(f"Not in this embedding, so skipped: {escape_markdown(', '.join(lacking))}.")


@fragment
def laboratory() -> None:
    st.session_state.update(st.session_state.pop("added", {}))
    variant = pick_variant()
    protocol = "paper" if lab.follows_paper() else "default"
    if not is_ready(variant.embedding):
        return
    with st.container(), showing_errors():
        headline(variant, protocol)
    view = pick_one("View", list(VIEWS), "lab", label_visibility="collapsed")
    VIEWS[view](variant, protocol)


with page("Embeddings"):
    laboratory()
