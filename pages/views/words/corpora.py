"""A corpus's word scores and posts, from wherever they can be had."""

import pandas as pd
import streamlit as st

from core.datasets.dataset import Corpus, load_corpus
from core.evaluation.results import cached_lexicon, shipped_result
from core.explain.corpus import score_corpus, word_index
from core.tables.reading import TEXT_COLUMNS, texts_of
from pages.widgets.choices import UPLOAD, has_data
from pages.widgets.frame import progress_bar
from pages.widgets.models import load_model, model_version
from pages.widgets.uploads import table_upload
from pages.widgets.visitors import browser_memory, current_workspace

MOST_POSTS = 200


def scores_for(model: str, name: str) -> pd.DataFrame | None:
    if name == UPLOAD:
        return _uploaded_scores(model)
    if (table := shipped_result("lexicons", model, name)) is None and has_data(name):
        with progress_bar() as progress:
            return cached_lexicon(model, _indexed(name)[0], current_workspace(), progress)
    return table


def posts_with(word: str, name: str) -> list[str]:
    if name != UPLOAD and not has_data(name):
        return []
    corpus, index = (
        browser_memory()["corpus"].results["posts"][1] if name == UPLOAD else _indexed(name)
    )
    return [corpus.texts[row] for row in index.get(word, [])[:MOST_POSTS]]


def _score(model: str, corpus: Corpus) -> pd.DataFrame:
    with progress_bar() as progress:
        return score_corpus(load_model(model), corpus, current_workspace(), progress=progress)


def _uploaded_scores(model: str) -> pd.DataFrame | None:
    upload = table_upload("A table of posts", "corpus")
    if not upload or not (column := upload.column("Text column", TEXT_COLUMNS)):
        return None

    def read() -> tuple[Corpus, dict[str, list[int]]]:
        texts = texts_of(upload.table, column)
        return Corpus(upload.name, texts, f"all {len(texts):,} posts"), word_index(texts)

    corpus = upload.once("posts", column, read)[0]
    return upload.once("scores", (column, model_version(model)), lambda: _score(model, corpus))


@st.cache_resource(max_entries=4, show_spinner="Reading the posts…")
def _indexed(name: str) -> tuple[Corpus, dict[str, list[int]]]:
    corpus = load_corpus(name, workspace=current_workspace())
    return corpus, word_index(corpus.texts)
