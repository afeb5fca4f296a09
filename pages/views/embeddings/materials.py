"""A user's own word lists and embeddings: in, and out again."""

import tempfile
from contextlib import nullcontext
from pathlib import Path

import regex
import streamlit as st

import core
from core.bias.editing import from_boxes, to_boxes
from core.bias.variant import EmbeddingVariant
from core.bias.wordlists import SHIPPED, WordList, load_word_list, save_word_list
from core.embeddings.embedding import Embedding
from core.workspace.text_files import to_toml
from pages.widgets import embeddings, show
from pages.widgets.frame import progress_bar, showing_errors
from pages.widgets.uploads import on_disk
from pages.widgets.visitors import current_workspace

MOST_DOWNLOAD_BYTES = 200 << 20
OPTIONAL = {  # a field's label, and what stands in while it is empty
    "targets": ("MAC's targets", "The defining words"),
    "neutral": ("MAC's neutral words", "The roles"),
    "rnsa_targets": ("RNSA's targets", "The last word of each set, and its head word"),
}


def _switch(**choices: str) -> None:
    st.session_state["added"] = choices
    st.rerun()


def _boxes(texts: dict[str, str]) -> dict[str, str]:
    left, right = st.columns([2, 3])
    boxes = {
        "defining_sets": left.text_area(
            "Defining sets: a line a set, a word a group", texts["defining_sets"], height=210
        ),
        "roles": right.text_area(
            "Groups: a line each, as “head word: role, role”", texts["roles"], height=210
        ),
        "keep": st.text_input(
            "Words that name a group by definition, which debiasing may spare", texts["keep"]
        ),
    }
    for column, (name, (label, usual)) in zip(st.columns(3), OPTIONAL.items(), strict=True):
        boxes[name] = column.text_input(label, texts[name], placeholder=usual)
    return boxes


def word_list(variant: EmbeddingVariant, protocol: str) -> None:
    words = load_word_list(variant.bias, current_workspace())
    editor, other = st.columns([3, 1], gap="large")
    with editor.form(f"list {variant.bias}", border=False):
        boxes = _boxes(to_boxes(words))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input(
                "Save as",
                f"my-{variant.bias}" if variant.bias in SHIPPED else variant.bias,
                width=220,
            ).strip()
            saving = st.form_submit_button("Save and measure", type="primary")
    with other:
        upload = st.file_uploader("Or upload a list", ["toml"])
        adding = st.button("Add list", disabled=not upload)
        show.file("Download this list", lambda: to_toml(words), f"{variant.bias}.toml")
    if saving:
        _keep(from_boxes(words, boxes), name, overwrite=name == variant.bias)
    if adding and upload:
        with on_disk(upload.name, upload.getvalue()) as path:
            _keep(
                load_word_list(path, current_workspace()),
                regex.sub(r"\W+", "-", path.stem).strip("-")[:64],
                overwrite=False,
            )


def _keep(words: WordList, name: str, overwrite: bool) -> None:
    _switch(bias=save_word_list(words, name, current_workspace(), overwrite))


def files(variant: EmbeddingVariant, protocol: str) -> None:
    left, right = st.columns(2, gap="large")
    with left, showing_errors():
        st.subheader("Add your own embedding", anchor=False)
        upload = st.file_uploader("A word2vec, GloVe or fastText file, plain or gzipped")
        path = (
            st.text_input("Or, for a large one, its path on this machine").strip()
            if current_workspace().is_owner
            else ""
        )
        if st.button("Add embedding", disabled=not (upload or path)):
            with (
                progress_bar() as progress,
                on_disk(upload.name, upload.getvalue())
                if upload
                else nullcontext(Path(path)) as file,
            ):
                name = core.load_embedding(file, progress, workspace=current_workspace()).name
            _switch(embedding=name)
    with right:
        st.subheader("Export this one", anchor=False)
        vectors = embeddings.debiased(variant, protocol)
        st.caption(
            f"{len(vectors):,} words in {vectors.dimensions} dimensions, as a word2vec file."
        )
        if vectors.store.left_out:
            st.caption(
                "Rows of its file left out, as repeated words or zero vectors: "
                f"{vectors.store.left_out:,}."
            )
        ending = "-paper.bin" if protocol == "paper" else ".bin"
        name = f"{variant.embedding}-{variant.bias}-{variant.debias}{ending}"
        if vectors.store.vectors.nbytes <= MOST_DOWNLOAD_BYTES:
            show.file("Download", lambda: _exported(vectors), name, type="secondary")
        options = " ".join(
            f"--{key} {value}" for key, value in variant.options.items() if key != "embedding"
        )
        st.code(
            f"hatelens debias {variant.embedding} {options} --protocol {protocol} --out {name}",
            "bash",
            wrap_lines=True,
        )


def _exported(vectors: Embedding) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        vectors.save(path := Path(folder, "vectors.bin"))
        return path.read_bytes()
