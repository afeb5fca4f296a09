"""Who is at this browser, what they may do, and what the server remembers for them."""

import os
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from streamlit import config

from core.errors import HatelensError
from core.workspace import passes
from core.workspace.folders import Workspace, configured_workspace, start_serving

if not config.get_option("global.appTest"):  # which runs pages inside a program of the owner's
    start_serving()


def is_shared() -> bool:
    return (
        bool(os.environ.get("HATELENS_SHARED"))
        or st.get_option("server.address") not in passes.LOOPBACK
    )


def current_workspace() -> Workspace:
    """The workspace of whoever is at this browser. Pages hand it to everything that they call."""
    if (workspace := _admitted_workspace()) is None:
        raise HatelensError("Your visit has ended. Reload the page.")
    return workspace


def _admitted_workspace() -> Workspace | None:
    server = configured_workspace()
    return passes.workspace_for(server, _token()) if is_shared() else server


def _cookie() -> str:
    return f"hatelens-{st.get_option('server.port')}"


def _token() -> str:
    if "token" not in st.session_state:
        sent = str(st.context.cookies.get(_cookie(), ""))
        st.session_state["token"] = (
            sent if sent.isalnum() and len(sent) == 48 else passes.new_token()
        )
    return st.session_state["token"]


def admit_visitor() -> bool:
    """Whether the page may show. If not, this draws the reason, or the form for a code."""
    host = urlsplit(f"//{st.context.headers.get('Host', 'localhost')}").hostname
    if not is_shared() and (host not in passes.LOOPBACK or "X-Forwarded-For" in st.context.headers):
        st.error("To reach hatelens through a proxy or by another name, start it with `--shared`.")
        return False
    if is_shared():
        passes.keep_sweeping(configured_workspace())
    if _admitted_workspace() is None:
        _ask_for_code()
        return False
    if st.context.cookies.get(_cookie()) != _token():
        cookie = (
            f"{_cookie()}={_token()}; max-age={passes.HOURS * 3600 * 7}; path=/; samesite=strict"
        )
        secure = "(location.protocol == 'https:' ? '; secure' : '')"
        st.html(
            f"<script>document.cookie = '{cookie}' + {secure}</script>",
            unsafe_allow_javascript=True,
        )
    return True


def _ask_for_code() -> None:
    passes.codes()  # which prints them, where the server was not started by `app`
    st.title("Enter the code", anchor=False)
    with st.form("code", width=420):
        code = st.text_input("Access code", type="password", max_chars=100, autocomplete="off")
        st.caption(
            f"Ask whoever runs this server. A visit lasts {passes.HOURS} hours, and then your "
            "uploads, queues and models are deleted."
        )
        if st.form_submit_button("Enter", type="primary"):
            try:
                st.session_state["token"] = passes.admit(
                    configured_workspace(), code, _token(), st.context.ip_address or ""
                )
            except HatelensError as error:
                st.error(str(error))
            else:
                st.rerun()


@st.cache_resource(ttl=passes.HOURS * 3600, max_entries=passes.MAX_VISITORS, show_spinner=False)
def _memory(token: str) -> dict[str, Any]:
    return {}


def browser_memory() -> dict[str, Any]:
    """This browser's uploads, choices and drafts. They outlive a reload, in memory alone."""
    return _memory(_token())
