import streamlit as st

from core.detectors.protocol import Detector
from pages.views.classify.detectors import resolve
from pages.views.classify.post import typed_post
from pages.widgets.choices import NOTHING, OTHER, model_label, model_names, pick_model, pick_one
from pages.widgets.explanation import VIEWS
from pages.widgets.frame import escape_markdown, fragment, link, page
from pages.widgets.verdict import show_verdicts
from pages.widgets.visitors import current_workspace


@fragment
def one_post(detectors: list[Detector]) -> None:
    text, columns = typed_post(), st.columns(len(detectors), border=True)
    for column, detector in zip(columns, detectors, strict=True):
        label, basis = model_label(detector.card.name), detector.card.basis
        column.markdown(f"**{escape_markdown(label)}** :gray[on {escape_markdown(basis)}]")
    explained = show_verdicts(detectors, columns, text)
    read = [(d, found) for d, found in zip(detectors, explained, strict=True) if found]
    if read:
        name = pick_one("View", list(VIEWS), "view", label_visibility="collapsed")
        VIEWS[name](read)


with page("Classify"):
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        models = model_names(variants=False)
        if current_workspace().is_owner:
            models.append(OTHER)
        chosen = [pick_model("Model", models, "model")]
        other = pick_model("Compare with", [NOTHING, *model_names(variants=True)], "compare")
        if other not in (NOTHING, *chosen):
            chosen.append(other)
        st.page_link(link("Review"), label="Have a file of posts? Review it.")
    with st.container():
        found = filter(None, map(resolve, chosen))  # a GRU's variant may be the other model
        detectors = list({model_label(each.card.name): each for each in found}.values())
    if detectors:
        one_post(detectors)
