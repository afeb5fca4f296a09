"""Opening a study once for all its readers."""

from pathlib import Path

import streamlit as st

from core.study.saved import RECORD, Study, open_study


@st.cache_resource(max_entries=16, show_spinner=False)
def _opened(folder: str, version: int) -> Study:
    return open_study(folder)


def opened(folder: Path) -> Study:
    return _opened(str(folder), (folder / RECORD).stat().st_mtime_ns)
