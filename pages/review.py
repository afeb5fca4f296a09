import streamlit as st

from core.review.desk import Desk, queue_scores
from pages.views.review.deciding import decide
from pages.views.review.queues import downloads, manage, new_queue, pick_queue
from pages.views.review.results import results
from pages.views.review.team import team
from pages.widgets import controls
from pages.widgets.choices import model_names, pick_model
from pages.widgets.downloads import ensure_model
from pages.widgets.frame import page, progress_bar
from pages.widgets.models import load_model, model_version

VIEWS = {"Decide": decide, "Results": results, "Team": team}

with page("Review"):
    top, uploading = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with top:
        choices = st.container(horizontal=True, width="content")
        new_queue(uploading)
        with choices:
            queue = pick_queue()
            model = pick_model("Model", model_names(), "model", 170)
        actions = st.container(horizontal=True, width="content")
        with actions:
            manage(queue)
    if not ensure_model(model):
        st.stop()
    detector = load_model(model)
    # The desk lasts as long as its queue and its model, so that a rerun reads only what is new.
    made_from = (queue.about["id"], queue, model_version(model))
    if st.session_state.get("desk", (None,))[0] != made_from:
        with progress_bar() as progress:
            scores = queue_scores(queue, detector, progress)
        st.session_state["desk"] = (made_from, Desk(queue, model, scores, detector.card.threshold))
    desk = st.session_state["desk"][1]
    with actions:
        downloads(desk, detector.card)
    with top:
        st.space("stretch")
        view = "Decide"
        if queue.is_mine:
            view = controls.segments("Step", list(VIEWS), "part", label_visibility="collapsed")
    VIEWS[view](desk, detector)
