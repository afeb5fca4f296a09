"""Renaming, downloading and deleting what a user has saved, beside the list that holds it."""

from collections.abc import Callable

import streamlit as st

from core.detectors.store import delete_model, model_file, rename_model, shipped_models
from pages.widgets import show
from pages.widgets.frame import escape_markdown, showing_errors
from pages.widgets.memory import set_choice
from pages.widgets.visitors import current_workspace


def manage(
    what: str,
    name: str,
    key: str,
    rename: Callable[[str], str] | None,
    download: Callable[[], None],
    delete: Callable[[], None],
) -> None:
    """`key` is the list's. `rename` gives what the list should then show."""
    with st.popover(f"Manage {what}", key=f"manage {key} {name}"), showing_errors():
        download()
        if rename:
            with st.form(f"rename {key} {name}", border=False):
                new = st.text_input("New name", name, max_chars=100).strip()
                if st.form_submit_button("Rename") and new != name:
                    _show(key, rename(new), "Renamed.")
        sure = st.checkbox(f"Delete {escape_markdown(name)} for good", key=f"sure {key} {name}")
        if st.button("Delete", f"delete {key}", icon=":material/delete:", disabled=not sure):
            delete()
            _show(key, None, f"Deleted {escape_markdown(name)}.")


def manage_model(name: str, key: str) -> None:
    if name in shipped_models():
        return
    workspace = current_workspace()
    file = model_file(name, workspace)
    manage(
        "model",
        name,
        key,
        lambda new: rename_model(name, new, workspace),
        lambda: show.file("Download", file.read_bytes, file.name, key=f"save {key}"),
        lambda: delete_model(name, workspace),
    )


def _show(key: str, name: str | None, done: str) -> None:
    st.toast(done)
    set_choice(key, name)
    st.rerun()
