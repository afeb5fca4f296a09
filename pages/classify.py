import streamlit as st

from core.detectors.protocol import Detector
from core.detectors.store import model_title
from core.evaluation.titles import basis_title
from pages.views.classify.detectors import resolve
from pages.widgets import controls
from pages.widgets.choices import NOTHING, OTHER, model_names, pick_model
from pages.widgets.explanation import VIEWS
from pages.widgets.frame import escape_markdown, fragment, link, page
from pages.widgets.post_box import examples, typed_post
from pages.widgets.verdict import show_verdicts
from pages.widgets.visitors import current_workspace


@fragment
def one_post(detectors: list[Detector]) -> None:
    text = typed_post()
    examples()
    columns = st.columns(len(detectors), border=True)
    for column, detector in zip(columns, detectors, strict=True):
        name = escape_markdown(model_title(detector.card.name))
        column.markdown(f"**{name}** :gray[on {escape_markdown(basis_title(detector.card))}]")
    explained = show_verdicts(detectors, columns, text)
    read = [(d, found) for d, found in zip(detectors, explained, strict=True) if found]
    if read:
        VIEWS[controls.segments("View", list(VIEWS), "view", label_visibility="collapsed")](read)


with page("Classify"):
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        models = model_names(variants=False)
        if current_workspace().is_owner:
            models.append(OTHER)
        chosen = [pick_model("Model", models, "model")]
        other = pick_model("Compare with", [NOTHING, *model_names()], "compare", 270)
        if other not in (NOTHING, *chosen):
            chosen.append(other)
        st.page_link(link("Review"), label="Have a file of posts? Review it.")
    with st.container():
        found = filter(None, map(resolve, chosen))  # a GRU's variant may be the other model
        detectors = list({each.card.name: each for each in found}.values())
    if detectors:
        one_post(detectors)
