from collections import Counter
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Place

from core.evaluation.results import SHIPPED_RESULTS
from core.study.saved import (
    FIRST_SHIPPED,
    RECORD,
    delete_study,
    list_studies,
    rename_study,
    zipped_study,
)
from core.workspace.jobs import Job
from pages.views.study.builder import builder
from pages.views.study.results import is_shipped, results
from pages.widgets import controls, jobs, show, studies
from pages.widgets.choices import pick_named
from pages.widgets.frame import escape_markdown, page, plain_message
from pages.widgets.manage import manage
from pages.widgets.memory import is_linked, recall, remember, set_choice
from pages.widgets.visitors import current_workspace

BROWSE, BUILD = "Browse", "Build one"


def saved_by(job: Job) -> Path | None:
    """By what is on disk, since Cancel can come after the study was saved."""
    for folder, title in list_studies(current_workspace()).items():
        is_own = folder.parent != SHIPPED_RESULTS
        if is_own and title == job.name and job.could_have_written(folder / RECORD):
            return folder
    return None


def announce(title: str, folder: Path) -> None:
    """It opens itself, unless a link has asked for another study."""
    outcome = "is incomplete" if studies.opened(folder).shortfall else "is done"
    st.toast(f"**{escape_markdown(title)}** {outcome}.")
    if not is_linked("study"):
        set_choice("mode", BROWSE)
        set_choice("study", folder.name)


def browse(choices: Place) -> None:
    titles = list_studies(current_workspace())
    counts, folders = Counter(titles.values()), {folder.name: folder for folder in titles}
    labels = {
        folder.name: title if counts[title] == 1 else f"{title} ({folder.name[-6:]})"
        for folder, title in titles.items()
    }
    with choices:
        name = pick_named("Study", labels, "study", FIRST_SHIPPED, width=400)
        study = studies.opened(folders[name])
        if not is_shipped(study):
            manage_study(study.folder, titles[study.folder])
    results(study, choices)


def manage_study(folder: Path, title: str) -> None:
    def rename(new: str) -> str:
        rename_study(folder, new, current_workspace())
        return folder.name

    manage(
        "study",
        title,
        "study",
        rename,
        lambda: show.file("Download", lambda: zipped_study(folder), f"{folder.name}.zip"),
        lambda: delete_study(folder, current_workspace()),
    )


with page("Study"):
    job = jobs.current("study")
    saved = saved_by(job) if job and not job.running else None
    if job and saved and recall("study announced") != job.folder:
        remember("study announced", job.folder)
        announce(job.name, saved)
    with (choices := st.container(horizontal=True, gap="medium", vertical_alignment="bottom")):
        mode = controls.segments("Studies", [BROWSE, BUILD], "mode", label_visibility="collapsed")
    with st.container():
        if job and job.running:
            jobs.watch(job)
        elif job and not saved and (failure := job.failure()):
            st.warning(f"**{escape_markdown(job.name)}** did not finish. {plain_message(failure)}")
    if mode == BROWSE:
        browse(choices)
    else:
        builder()
