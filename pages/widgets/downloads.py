"""Asking before a download. Each function says whether the thing may be used now."""

from pathlib import Path

import streamlit as st

import core
from core.datasets.catalogue import SOURCES, fetch_dataset, files_on_disk
from core.datasets.titles import dataset_title
from core.detectors.store import HUB
from core.embeddings.catalogue import PUBLISHED, converted
from core.evaluation.results import card_of
from core.workspace.hub import MINILM, download_size, is_cached
from pages.widgets.frame import escape_markdown, progress_bar
from pages.widgets.memory import recall, remember
from pages.widgets.visitors import current_workspace


def ensure_dataset(name: str) -> bool:
    workspace, source, title = current_workspace(), SOURCES[name], dataset_title(name)
    if files_on_disk(name, workspace):
        return True
    needs = f"This needs {title}, by {source.credit} ({source.licence})."
    if not workspace.is_owner:
        st.info(f"{needs} Ask this server's owner to get it.")
    elif source.ask:
        place = f"{source.ask}. Then put the files in {workspace.data / name}."
        st.info(escape_markdown(f"{needs} It cannot be downloaded from here. {place}"))
    elif _agrees(needs, f"Download {title}", name):
        with progress_bar() as progress:
            fetch_dataset(name, workspace, progress)
        st.rerun()
    return False


def ensure_embedding(name: str) -> bool:
    if name not in PUBLISHED or name in converted(current_workspace()):
        return True
    it = PUBLISHED[name]
    size = f"It has {it.words:,} words, and is a download of **{it.size / 1e6:,.0f} MB**."
    if _agrees(f"**{it.title}** is not on this machine yet. {size}", "Download it", name):
        with progress_bar() as progress:
            core.load_embedding(name, progress, workspace=current_workspace())
        st.rerun()
    return False


def ensure_repository(name: str) -> bool:
    """A model on Hugging Face, which whatever loads it then downloads."""
    repository, _, revision = name.partition("#")[0].partition("@")
    if repository == MINILM or recall(f"may download {name}") or _is_here(repository, revision):
        return True
    current_workspace().require_owner(f"download {name}")
    size = _size(repository, revision)
    cost = f"a download of **{size / 1e6:,.0f} MB**" if size else "a download of unknown size"
    needs = f"**{escape_markdown(repository)}** is not on this machine yet. It is {cost}."
    if _agrees(needs, "Download it", name):
        remember(f"may download {name}", True)
        st.rerun()
    return False


def ensure_model(name: str) -> bool:
    """A saved model may have come from another machine, without what it reads posts through."""
    if name.startswith(HUB):
        return ensure_repository(name.removeprefix(HUB))
    card = card_of(name, current_workspace())
    if card.recipe.kind == "gru":
        return ensure_embedding(card.recipe.embedding)
    encoder = card.recipe.encoder.partition("@")[0]
    return encoder == MINILM or ensure_repository(f"{encoder}@{card.pin}")


def _is_here(repository: str, revision: str) -> bool:
    if Path(repository).is_dir():
        return True
    try:
        return is_cached(repository, revision or "main")
    except ValueError:  # no repository could have that name
        return False


@st.cache_resource(max_entries=32, show_spinner="Asking Hugging Face for its size…")
def _size(repository: str, revision: str) -> int | None:
    return download_size(repository, revision or None)


def _agrees(what: str, label: str, key: str) -> bool:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(what, width="stretch")
        return st.button(label, f"download {key}", icon=":material/cloud_download:")
