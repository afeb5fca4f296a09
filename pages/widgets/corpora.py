"""A corpus's word scores and posts, from wherever they can be had."""

import streamlit as st

from core.datasets.catalogue import SOURCES
from core.datasets.dataset import Corpus, is_on_disk, load_corpus
from core.datasets.tables import SUFFIXES
from core.explain.corpus import Scores, keep_scores, score_corpus, stored_scores, word_index

from . import loaded
from .choices import UPLOAD
from .frame import OWNER, progress_bar

MOST_POSTS = 200


def scores_for(model: str, name: str) -> Scores | None:
    if name == UPLOAD:
        return _uploaded_scores(model)
    if scores := stored_scores(model, name):
        return scores
    if not is_on_disk(name):
        _offer_download(name, "These posts are not on this machine yet.")
        return None
    with progress_bar() as progress:
        table = score_corpus(loaded.detector(model), _indexed(name)[0], progress=progress)
    keep_scores(table, model, name)
    return Scores(table, shipped=False)


def posts_with(word: str, name: str) -> list[str]:
    if name != UPLOAD and not is_on_disk(name):
        _offer_download(name, "The posts behind these scores are not on this machine.")
        return []
    corpus, index = st.session_state["own corpus"]["indexed"] if name == UPLOAD else _indexed(name)
    return [corpus.texts[row] for row in index.get(word, [])[:MOST_POSTS]]


def _uploaded_scores(model: str) -> Scores | None:
    """Kept in the visitor's session, never on disk."""
    upload = st.file_uploader("A table of posts, with a column called text", SUFFIXES)
    if not upload:
        return None
    wanted = (upload.file_id, model, loaded.version(model))
    if st.session_state.get("own corpus", {}).get("for") != wanted:
        with loaded.on_disk(upload) as path, progress_bar() as progress:
            corpus = load_corpus(path)
            table = score_corpus(loaded.detector(model), corpus, progress=progress)
        indexed = corpus, word_index(corpus.texts)
        st.session_state["own corpus"] = {"for": wanted, "table": table, "indexed": indexed}
    return Scores(st.session_state["own corpus"]["table"], shipped=False)


@st.cache_resource(max_entries=4, show_spinner="Reading the posts…")
def _indexed(name: str) -> tuple[Corpus, dict[str, list[int]]]:
    corpus = load_corpus(name)
    return corpus, word_index(corpus.texts)


def _offer_download(name: str, why: str) -> None:
    source = SOURCES[name]
    st.caption(f"{why} They come from {source.credit} ({source.licence}).")
    if st.button(f"Get {name}", icon=":material/cloud_download:", disabled=not OWNER):
        with progress_bar() as progress:
            load_corpus(name, progress=progress)
        st.rerun()
