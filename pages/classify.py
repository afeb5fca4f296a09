import streamlit as st

from core.mask import mask
from core.models.detector import Detector
from core.models.kinds import KINDS
from core.models.store import shipped
from pages.widgets import explanation
from pages.widgets.choices import NOTHING, model_names, pick_model, pick_one
from pages.widgets.detectors import OTHER, resolve
from pages.widgets.frame import page, part, plain, shown
from pages.widgets.loaded import EXAMPLES
from pages.widgets.queue import review_queue
from pages.widgets.visitors import is_owner

MOST_CHARACTERS = 100_000


def use_example() -> None:
    if name := st.session_state["example"]:
        st.session_state["post"] = shown(EXAMPLES[name])


def typed_post() -> str:
    st.session_state.setdefault("post", next(iter(EXAMPLES.values())))
    text = st.text_area(
        "Post", key="post", height=80, max_chars=MOST_CHARACTERS, persist_state="session"
    )
    st.pills(
        "Examples",
        list(EXAMPLES),
        key="example",
        on_change=use_example,
        label_visibility="collapsed",
    )
    # The box shows an example masked, and the model must read it as written.
    return next((example for example in EXAMPLES.values() if mask(example) == text), text)


@part
def one_post(detectors: list[Detector]) -> None:
    text, explained = typed_post(), []
    for column, detector in zip(st.columns(len(detectors), border=True), detectors, strict=True):
        card = detector.card
        label = KINDS[card.recipe.kind].label if card.name in shipped() else card.name
        with column:
            st.markdown(f"**{plain(label)}** :gray[on {plain(card.basis)}]")
            explained.append(explanation.verdict(detector, text))
    name = pick_one("View", explanation.VIEWS, "view", label_visibility="collapsed")
    for number, column in enumerate(st.columns(len(detectors))):
        with column:
            explanation.view(name, detectors[number], explained[number], key=str(number + 1))


with page("Classify"):
    with st.container(horizontal=True, gap="medium"):
        single = pick_one("Input", ["One post", "A file"], "input") == "One post"
        chosen = [pick_model("Model", model_names(variants=False) + [OTHER] * is_owner(), "model")]
        if single:
            other = pick_model("Compare with", [NOTHING, *model_names(variants=True)], "compare")
            chosen += [other] * (other not in (NOTHING, *chosen))
    with st.container():
        detectors = [detector for name in chosen if (detector := resolve(name))]
    if detectors and single:
        one_post(detectors)
    elif detectors:
        review_queue(detectors[0])
