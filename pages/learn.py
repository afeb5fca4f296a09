import streamlit as st

from pages.views.learn.lesson import STEPS
from pages.widgets.choices import pick_one
from pages.widgets.frame import link, page, showing_errors

with page("Learn"):
    numbers = [str(number) for number in range(1, len(STEPS) + 1)]
    place = int(
        pick_one(
            "Step",
            numbers,
            "step",
            format_func=lambda n: f"{n}. {STEPS[int(n) - 1].name}",
            label_visibility="collapsed",
        )
    )
    step = STEPS[place - 1]
    left, right = st.columns([2, 3], gap="large")
    with left:
        st.header(step.title, anchor=False)
        st.markdown(step.story)
    with showing_errors():
        step.draw(left.container(), right)
    with left.container(horizontal=True, vertical_alignment="center"):
        if place < len(STEPS):
            st.button(
                "Next",
                type="primary",
                icon=":material/arrow_forward:",
                on_click=lambda: st.session_state.update(step=str(place + 1)),
            )
        st.page_link(link(step.page), label=f"Go further on {step.page}")
        st.caption(f"About {step.minutes} minutes", width="content")
