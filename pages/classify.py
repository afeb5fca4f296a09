import streamlit as st

from core.detectors.kinds import KINDS
from core.detectors.protocol import Detector
from core.detectors.store import shipped_models
from pages.views.classify.detectors import OTHER, resolve
from pages.views.classify.post import typed_post
from pages.views.classify.queue import review_queue
from pages.widgets import explanation
from pages.widgets.choices import NOTHING, model_names, pick_model, pick_one
from pages.widgets.frame import escape_markdown, fragment, page
from pages.widgets.verdict import show_verdict
from pages.widgets.visitors import current_workspace


@fragment
def one_post(detectors: list[Detector]) -> None:
    text, explained = typed_post(), []
    for column, detector in zip(st.columns(len(detectors), border=True), detectors, strict=True):
        card = detector.card
        label = KINDS[card.recipe.kind].label if card.name in shipped_models() else card.name
        with column:
            st.markdown(f"**{escape_markdown(label)}** :gray[on {escape_markdown(card.basis)}]")
            explained.append(show_verdict(detector, text))
    if not any(explained):
        return
    name = pick_one("View", explanation.VIEWS, "view", label_visibility="collapsed")
    for number, column in enumerate(st.columns(len(detectors))):
        if found := explained[number]:
            with column:
                explanation.view(name, detectors[number], found, key=str(number + 1))


with page("Classify"):
    with st.container(horizontal=True, gap="medium"):
        single = pick_one("Input", ["One post", "A file"], "input") == "One post"
        models = model_names(variants=False)
        if current_workspace().is_owner:
            models.append(OTHER)
        chosen = [pick_model("Model", models, "model")]
        if single:
            other = pick_model("Compare with", [NOTHING, *model_names(variants=True)], "compare")
            if other not in (NOTHING, *chosen):
                chosen.append(other)
    with st.container():
        detectors = [detector for name in chosen if (detector := resolve(name))]
    if detectors and single:
        one_post(detectors)
    elif detectors:
        review_queue(detectors[0])
