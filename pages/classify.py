import streamlit as st

from core.mask import mask
from core.models.kinds import KINDS
from core.models.store import shipped
from pages.widgets import explanation
from pages.widgets.choices import IN_URL, model_label, model_names, pick_one
from pages.widgets.detectors import OTHER, resolve
from pages.widgets.frame import OWNER, mendable, page, plain, shown
from pages.widgets.loaded import EXAMPLES
from pages.widgets.queue import review_queue

NOTHING = "Nothing"


def use_example() -> None:
    if name := st.session_state["example"]:
        st.session_state["post"] = shown(EXAMPLES[name])


def typed_post() -> str:
    st.session_state.setdefault("post", next(iter(EXAMPLES.values())))
    text = st.text_area("Post", key="post", height=80, persist_state="session")
    st.pills(
        "Examples",
        list(EXAMPLES),
        key="example",
        on_change=use_example,
        label_visibility="collapsed",
    )
    # The box shows an example masked, and the model must read it as written.
    return next((example for example in EXAMPLES.values() if mask(example) == text), text)


with page("Classify"):
    names = model_names(variants=False) + [OTHER] * OWNER
    with st.container(horizontal=True, gap="medium"):
        mode = pick_one("Input", ["One post", "A file"], "input")
        chosen = [
            st.selectbox("Model", names, format_func=model_label, key="model", width=260, **IN_URL)
        ]
        if mode == "One post":
            other = st.selectbox(
                "Compare with",
                [NOTHING, *model_names(variants=True)],
                format_func=model_label,
                key="compare",
                width=260,
                **IN_URL,
            )
            chosen += [other] * (other not in (NOTHING, *chosen))
    settings = st.container()
    text = typed_post() if mode == "One post" else ""
    with settings:
        detectors = [detector for name in chosen if (detector := resolve(name))]

    if mode == "A file" and detectors:
        review_queue(detectors[0])
    elif detectors:
        explained = []
        for column, detector in zip(
            st.columns(len(detectors), border=True), detectors, strict=True
        ):
            with column, mendable():
                card = detector.card
                label = KINDS[card.recipe.kind].label if card.name in shipped() else card.name
                st.markdown(f"**{plain(label)}** :gray[on {plain(card.basis)}]")
                explained.append((detector, explanation.verdict(detector, text)))
        if explained:
            name = pick_one("View", explanation.VIEWS, "view", label_visibility="collapsed")
            for number, (column, pair) in enumerate(
                zip(st.columns(len(explained)), explained, strict=True), 1
            ):
                with column:
                    explanation.view(name, *pair, key=str(number))
