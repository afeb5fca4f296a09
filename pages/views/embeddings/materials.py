"""A user's own word lists and embeddings: in, and out again."""

import tempfile
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

import regex
import streamlit as st

import core
from core.bias.editing import from_boxes, to_boxes
from core.bias.variant import EmbeddingVariant
from core.bias.wordlists import (
    SHIPPED,
    delete_word_list,
    load_word_list,
    rename_word_list,
    save_word_list,
    word_lists,
)
from core.detectors.embedding_store import delete_embedding, rename_embedding
from core.embeddings import BUILTIN
from core.embeddings.catalogue import PUBLISHED, converted
from core.embeddings.embedding import Embedding
from core.errors import HatelensError
from core.workspace.text_files import to_toml
from pages.widgets import controls, embeddings, show
from pages.widgets.frame import progress_bar, showing_errors
from pages.widgets.manage import manage
from pages.widgets.memory import forget, set_choice
from pages.widgets.uploads import on_disk
from pages.widgets.visitors import current_workspace

MOST_DOWNLOAD_BYTES = 200 << 20
REQUIRED = {  # a field's label, and its help
    "defining_sets": (
        "Defining sets, one on each line",
        "Words that differ only in the group, with commas between them: *he, she*.",
    ),
    "roles": (
        "Groups and their roles, one group on each line",
        "The group's word, a colon, and then its stereotyped roles: *woman: nurse, maid*.",
    ),
}
OPTIONAL = {  # a field's label, and what stands in while it is empty
    "keep": ("Words that name a group by definition, which debiasing may spare", ""),
    "targets": ("MAC's targets", "The defining words"),
    "neutral": ("MAC's neutral words", "The roles"),
    "rnsa_targets": ("RNSA's targets", "The last word of each set, and its group's word"),
}


def word_list(variant: EmbeddingVariant, protocol: str) -> None:
    name, workspace = variant.bias, current_workspace()
    words = load_word_list(name, workspace)
    saved = to_boxes(words)
    # A draft belongs to the list as it stood when the draft was begun.
    keys = {field: f"draft {name} {field} {hash(text)}" for field, text in saved.items()}
    editor, other = st.columns([3, 1], gap="large")
    with editor:
        boxes = _boxes(saved, keys)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            usual = f"my-{name}" if name in SHIPPED else name
            new = controls.line("Save as", f"list name {name}", usual, width=220)
            saving = st.button("Save and measure", type="primary")
            if boxes != saved:
                st.button("Discard my changes", on_click=_discard, args=[keys.values()])
    with other:
        upload = st.file_uploader("Or upload a list", ["toml"])
        adding = upload and st.button("Add list")
        show.file("Download this list", lambda: to_toml(words), f"{name}.toml")
    if saving:
        kept = save_word_list(from_boxes(words, boxes), new, workspace, overwrite=new == name)
        _discard([*keys.values(), f"list name {name}"])
        _switch("bias", kept)
    if adding and upload:
        with on_disk(upload.name, upload.getvalue()) as path:
            new = regex.sub(r"\W+", "-", path.stem).strip("-")[:64]
            _switch("bias", save_word_list(load_word_list(path, workspace), new, workspace))


def _boxes(texts: dict[str, str], keys: dict[str, str]) -> dict[str, str]:
    boxes = {}
    for column, (field, (label, tip)) in zip(st.columns([2, 3]), REQUIRED.items(), strict=True):
        with column:
            boxes[field] = controls.box(label, keys[field], texts[field], height=210, help=tip)
    with st.expander("More words, which are optional"):
        for field, (label, usual) in OPTIONAL.items():
            boxes[field] = controls.line(label, keys[field], texts[field], placeholder=usual)
    return boxes


def _discard(keys: Iterable[str]) -> None:
    for key in keys:
        forget(key)
        set_choice(key, None)


def _switch(key: str, name: str) -> None:
    set_choice(key, name)
    st.rerun()


def manage_word_list(name: str) -> None:
    if name in SHIPPED:
        return
    workspace = current_workspace()
    file = word_lists(workspace)[name]
    manage(
        "list",
        name,
        "bias",
        lambda new: rename_word_list(name, new, workspace),
        lambda: show.file("Download", file.read_bytes, file.name, key="save bias"),
        lambda: delete_word_list(name, workspace),
    )


def manage_embedding(name: str) -> None:
    workspace = current_workspace()
    if name == BUILTIN or name not in converted(workspace):
        return
    if name in PUBLISHED and not workspace.is_owner:
        return

    def rename(new: str) -> str:
        embeddings.close(name)
        return rename_embedding(name, new, workspace)

    def delete() -> None:
        embeddings.close(name)
        delete_embedding(name, workspace)

    def download() -> None:
        _download(EmbeddingVariant(name, "gender", "none"), "default", f"{name}.bin")

    manage("embedding", name, "embedding", None if name in PUBLISHED else rename, download, delete)


def files(variant: EmbeddingVariant, protocol: str) -> None:
    left, right = st.columns(2, gap="large")
    with left, showing_errors():
        st.subheader("Add your own embedding", anchor=False)
        _add_embedding()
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
        if _download(variant, protocol, name):
            _command(variant, protocol, name)


def _add_embedding() -> None:
    workspace, path = current_workspace(), ""
    upload = st.file_uploader("A word2vec, GloVe or fastText file, plain or gzipped")
    if workspace.is_owner:
        path = controls.line("Or, for a large one, its path on this machine", "embedding path")
    if not st.button("Add embedding"):
        return
    if not (upload or path):
        raise HatelensError("Choose a file first.")
    source = on_disk(upload.name, upload.getvalue()) if upload else nullcontext(Path(path))
    with progress_bar() as progress, source as file:
        name = core.load_embedding(file, progress, workspace=workspace).name
    _switch("embedding", name)


def _download(variant: EmbeddingVariant, protocol: str, name: str) -> bool:
    """A button, or for a file that is too large for one, the command that writes it."""
    vectors = embeddings.original(variant.embedding)
    if fits := vectors.store.vectors.nbytes <= MOST_DOWNLOAD_BYTES:
        if variant.debias != "none":
            vectors = embeddings.debiased(variant, protocol)
        show.file("Download", lambda: _exported(vectors), name, type="secondary")
    else:
        st.caption("It is too large for a browser's download. This command writes it:")
        _command(variant, protocol, name)
    return fits


def _command(variant: EmbeddingVariant, protocol: str, name: str) -> None:
    options = " ".join(
        f"--{key} {value}" for key, value in variant.options.items() if key != "embedding"
    )
    line = f"hatelens debias {variant.embedding} {options} --protocol {protocol} --out {name}"
    st.code(line, None, wrap_lines=True)


def _exported(vectors: Embedding) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        vectors.save(path := Path(folder, "vectors.bin"))
        return path.read_bytes()
