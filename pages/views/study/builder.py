"""Building a study."""

import streamlit as st

from core.bias.methods import METHODS
from core.bias.wordlists import word_lists
from core.datasets.catalogue import LABELLED
from core.study.config import Config, require_cells
from core.training.remedies import REMEDIES
from core.workspace.text_files import to_toml
from pages.widgets import jobs, show
from pages.widgets.choices import dataset_names, embedding_names, model_names
from pages.widgets.visitors import current_workspace


def builder() -> None:
    available = dataset_names(LABELLED)
    title = st.text_input("Title", "My study", max_chars=100, width=460)
    left, right = st.columns(2, gap="large")
    lists: dict = {
        "embeddings": left.multiselect("Embeddings", embedding_names(), ["builtin"]),
        "datasets": right.multiselect(
            "Data sets", available, [n for n in available if n == "hatexplain"]
        ),
        "biases": left.multiselect("Biases", list(word_lists(current_workspace())), ["race"]),
    }
    methods = right.multiselect("Methods for the embedding", list(METHODS)[1:], ["hard"])
    more: dict = {
        "remedies": left.multiselect("Remedies for the detector", list(REMEDIES)),
        "test_on": right.multiselect("Also test on", [*available, "hatecheck"]),
        "pretrained": left.multiselect("Also test these saved models", model_names(variants=True)),
    }
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        seeds = st.number_input(
            "Seeds", 1, 20, 3, width=140, help="With one, a test cannot tell a method from luck."
        )
        units = st.number_input("GRU units", 8, 400, 32, width=140, help="The paper has 200.")
        epochs = st.number_input("Epochs, at most", 1, 20, 2, width=140, help="The paper has 10.")
        paper = st.toggle("The paper's protocol")
    if not all(lists.values()):
        st.info("Choose at least one embedding, data set and bias.")
        return
    config = Config(
        title=title,
        seeds=list(range(seeds)),
        models={"gru": {"units": units, "epochs": epochs}},
        protocol="paper" if paper else "default",
        methods=methods or ["none"],
        **lists,
        **more,
    )
    cells, text = len(config.grid()) * len(config.datasets), to_toml(config)
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(f"Train {cells} models", type="primary", icon=":material/play_arrow:")
        show.file("This study's file", lambda: text, "study.toml")
    st.caption("For your own data or a cluster, edit the file and run `hatelens study study.toml`.")
    if pressed:
        require_cells(config, current_workspace())
        jobs.start("study", ("study.toml", text.encode()), config.title, {})
