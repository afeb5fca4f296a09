"""A corpus's word scores and posts, from wherever they can be had."""

import pandas as pd
import streamlit as st

from core.datasets.dataset import Corpus, load_corpus
from core.evaluation.results import cached_lexicon, shipped_result
from core.explain.concordance import Concordance
from core.explain.corpus import score_corpus
from core.tables.reading import text_columns, texts_of
from pages.widgets.choices import UPLOAD
from pages.widgets.downloads import ensure_dataset, ensure_model
from pages.widgets.frame import progress_bar
from pages.widgets.models import load_model, model_version
from pages.widgets.uploads import table_upload
from pages.widgets.visitors import browser_memory, current_workspace


def lexicons_for(models: list[str], name: str) -> dict[str, pd.DataFrame]:
    """Each model's word scores; none while the posts that they need are missing."""
    if not all(map(ensure_model, models)):
        return {}
    if name == UPLOAD:
        return _uploaded_lexicons(models)
    shipped = {model: shipped_result("lexicons", model, name) for model in models}
    if any(table is None for table in shipped.values()) and not ensure_dataset(name):
        return {}
    return {
        model: _computed(model, name) if table is None else table
        for model, table in shipped.items()
    }


def concordance_for(name: str) -> Concordance | None:
    if name == UPLOAD:
        return browser_memory()["corpus"].results["posts"][1][1]
    return _indexed(name)[1] if ensure_dataset(name) else None


def _computed(model: str, name: str) -> pd.DataFrame:
    with progress_bar() as progress:
        return cached_lexicon(model, _indexed(name)[0], current_workspace(), progress)


def _uploaded_lexicons(models: list[str]) -> dict[str, pd.DataFrame]:
    upload = table_upload("A table of posts", "corpus")
    if not upload:
        return {}
    if not (column := upload.column("Text column", text_columns(upload.table))):
        st.info("To go on, choose the column of posts.")
        return {}

    def read() -> tuple[Corpus, Concordance]:
        texts = texts_of(upload.table, column)
        return Corpus(upload.name, texts, f"all {len(texts):,} posts"), Concordance(texts)

    def scores(model: str) -> pd.DataFrame:
        def compute() -> pd.DataFrame:
            with progress_bar() as progress:
                return score_corpus(load_model(model), corpus, current_workspace(), 1, progress)

        return upload.once(f"scores {model}", (column, model_version(model)), compute)

    corpus = upload.once("posts", column, read)[0]
    return {model: scores(model) for model in models}


@st.cache_resource(max_entries=4, show_spinner="Reading the posts…")
def _indexed(name: str) -> tuple[Corpus, Concordance]:
    corpus = load_corpus(name, workspace=current_workspace())
    return corpus, Concordance(corpus.texts)
