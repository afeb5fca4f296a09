"""Building a study."""

import streamlit as st

from core.bias.methods import METHODS, method_title
from core.datasets.catalogue import LABELLED, SOURCES
from core.datasets.dataset import is_on_disk
from core.detectors.store import model_title
from core.embeddings import BUILTIN
from core.study.config import Config, load_config, require_cells
from core.training.remedies import REMEDIES
from core.workspace.text_files import to_toml
from pages.widgets import controls, jobs, show
from pages.widgets.choices import (
    ABOUT_METHODS,
    ABOUT_REMEDIES,
    about_datasets,
    dataset_titles,
    embedding_titles,
    expert_settings,
    model_names,
    trainable_datasets,
    word_list_titles,
)
from pages.widgets.downloads import ensure_dataset, ensure_embedding
from pages.widgets.glossary import GLOSSARY, defined
from pages.widgets.visitors import current_workspace

TITLE, UNITS, EPOCHS = "My study", 32, 2


def builder() -> None:
    title = controls.line("Title", "study title", placeholder=TITLE, max_chars=100, width=460)
    lists = _lists()
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        tip = "How often each model is trained. With one run, no test can tell a method from luck."
        seeds = controls.number("Seeds", 1, 20, "seeds", 3, width=140, help=tip)
        with expert_settings() as changed:
            units = controls.number("GRU units", 8, 400, "units", UNITS, help="The paper has 200.")
            tip = f"{GLOSSARY['Epoch']} The paper has 10."
            epochs = controls.number("Epochs, at most", 1, 20, "most-epochs", EPOCHS, help=tip)
            paper = controls.switch("The paper's protocol", "paper-study")
            if (units, epochs) != (UNITS, EPOCHS):
                changed.append(f"Units: {units}; epochs: {epochs}")
            if paper:
                changed.append("The paper's protocol")
    if not all(lists[key] for key in ("embeddings", "datasets", "biases")):
        st.info("To go on, choose at least one embedding, one data set and one bias.")
        return
    settings = {
        "title": title or TITLE,
        "seeds": list(range(seeds)),
        "models": {"gru": {"units": units, "epochs": epochs}},
        "protocol": "paper" if paper else "default",
        "methods": lists["methods"] or ["none"],
    }
    _start(load_config(lists | settings, current_workspace()))


def _lists() -> dict[str, list[str]]:
    data = dataset_titles(trainable_datasets(LABELLED))
    tests = data | dataset_titles(["hatecheck"])
    methods = {name: method_title(name) for name in METHODS if name != "none"}
    remedies = {name: remedy.title for name, remedy in REMEDIES.items()}
    models = {name: model_title(name) for name in model_names()}
    fields: dict[str, tuple] = {  # a label, the options, those chosen at first, and help
        "embeddings": ("Embeddings", embedding_titles(), [BUILTIN], GLOSSARY["Embedding"]),
        "datasets": ("Data sets", data, data.keys() & {"hatexplain"}, about_datasets(data)),
        "biases": ("Biases", word_list_titles(), ["race"], defined("Word list")),
        "methods": ("Methods for the embedding", methods, ["hard"], ABOUT_METHODS),
        "remedies": ("Remedies for the detector", remedies, [], ABOUT_REMEDIES),
        "test_on": ("Also test on", tests, [], about_datasets(tests)),
        "pretrained": ("Also test these saved models", models, [], "They are not trained again."),
    }
    lists = {}
    with st.container(horizontal=True, gap="medium"):
        for key, (label, options, usual, tip) in fields.items():
            lists[key] = controls.several(
                label, options, f"study-{key}", usual, help=tip, width=370
            )
    return lists


def _start(config: Config) -> None:
    workspace, text = current_workspace(), to_toml(config)
    missing = [n for n in {*config.datasets, *config.test_on} if not is_on_disk(n, workspace)]
    by_hand = sorted(name for name in missing if SOURCES[name].ask)
    ready = [*map(ensure_embedding, config.embeddings), *map(ensure_dataset, by_hand)]
    count = len(config.grid()) * len(config.datasets)
    train = f"{count:,} models" if count > 1 else "1 model"
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = all(ready) and st.button(
            f"Download the data and train {train}" if missing else f"Train {train}",
            type="primary",
            icon=":material/play_arrow:",
        )
        show.file("This study's file", lambda: text, "study.toml")
    st.caption("For your own data or a cluster, edit the file and run `hatelens study study.toml`.")
    if pressed:
        require_cells(config, workspace)
        jobs.start("study", ("study.toml", text.encode()), config.title, {})
