import streamlit as st

from core.bias.metrics import HEADLINE, METRICS, missing_words
from pages.widgets import lab, loaded, materials, show
from pages.widgets.choices import Variant, is_ready, pick_one, pick_variant
from pages.widgets.frame import mendable, page, part, plain

VIEWS = {
    "Direction": lab.direction,
    "All metrics": lab.all_metrics,
    "Costs": lab.costs,
    "Explore": lab.explore,
    "Walk-through": lab.walk_through,
    "Sun's table": lab.published,
    "Word list": materials.word_list,
    "Files": materials.files,
}


def headline(variant: Variant, protocol: str) -> None:
    before, after = (loaded.measured(v, HEADLINE, protocol) for v in (variant.original, variant))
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
        unchanged = variant.debias == "none"
        value = f"{old:z.3f}" if unchanged else f"{old:z.3f} → {new:z.3f}"
        cards.append((metric.label, value, meaning, *[change] * (not unchanged)))
    show.figures(cards)
    if lacking := missing_words(loaded.original(variant.embedding), variant.bias, protocol):
        st.warning(f"Not in this embedding, so skipped: {plain(', '.join(lacking))}.")


@part
def laboratory() -> None:
    st.session_state.update(st.session_state.pop("added", {}))
    variant = pick_variant()
    protocol = "paper" if lab.follows_paper() else "default"
    if not is_ready(variant.embedding):
        return
    with st.container(), mendable():
        headline(variant, protocol)
    view = pick_one("View", list(VIEWS), "lab", label_visibility="collapsed")
    VIEWS[view](variant, protocol)


with page("Embeddings"):
    laboratory()
