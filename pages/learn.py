import streamlit as st

from pages.views.learn.lesson import STEPS
from pages.widgets import controls
from pages.widgets.frame import link, page, showing_errors
from pages.widgets.glossary import GLOSSARY, defined
from pages.widgets.memory import set_choice

with page("Learn"):
    titles = {number: f"{number}. {step.name}" for number, step in enumerate(STEPS, 1)}
    number = controls.segments("Step", titles, "step", label_visibility="collapsed")
    step = STEPS[number - 1]
    st.header(step.title, anchor=False)
    st.markdown(step.story)
    with st.container(key=f"step-{number}"), showing_errors():
        step.draw(*st.columns(2, gap="large"))
    with st.container(horizontal=True, vertical_alignment="center"):
        if number < len(STEPS):
            icon = ":material/arrow_forward:"
            st.button(
                "Next",
                "next-step",
                type="primary",
                icon=icon,
                on_click=set_choice,
                args=["step", number + 1],
            )
        st.page_link(link(step.page), label=f"Go further on {step.page}")
        st.caption(f"This step takes about {step.minutes} minutes.", width="content")
    with st.expander("Glossary", type="compact"):
        st.markdown(defined(*GLOSSARY))
