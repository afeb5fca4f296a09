"""Who is at this browser, what they may do, and what the server remembers for them."""

import os
from typing import Any
from urllib.parse import urlsplit

import streamlit as st

import core.home
from core import access
from core.errors import HatelensError


def is_shared() -> bool:
    return (
        bool(os.environ.get("HATELENS_SHARED"))
        or st.get_option("server.address") not in access.LOOPBACK
    )


def _pass() -> access.Pass | None:
    return access.check(_token()) if is_shared() else access.Pass("", access.OWNER)


def is_owner() -> bool:
    """Only the owner may name the server's files or a hub model, or start a download."""
    return (held := _pass()) is not None and held.role == access.OWNER


def _visitor() -> str:
    if (held := _pass()) is None:
        raise HatelensError("Your visit has ended. Reload the page.")
    return "" if held.role == access.OWNER else held.name


core.home.visitor = _visitor  # so that callbacks and fragments too use the right folders


def _cookie() -> str:
    return f"hatelens-{st.get_option('server.port')}"


def _token() -> str:
    if "token" not in st.session_state:
        sent = str(st.context.cookies.get(_cookie(), ""))
        st.session_state["token"] = (
            sent if sent.isalnum() and len(sent) == 48 else access.new_token()
        )
    return st.session_state["token"]


def admitted() -> bool:
    """Whether the page may show. If not, this draws the reason, or the form for a code."""
    host = urlsplit(f"//{st.context.headers.get('Host', 'localhost')}").hostname
    if not is_shared() and (host not in access.LOOPBACK or "X-Forwarded-For" in st.context.headers):
        st.error("To reach hatelens through a proxy or by another name, start it with `--shared`.")
        return False
    if _pass() is None:
        _ask_for_code()
        return False
    if st.context.cookies.get(_cookie()) != _token():
        cookie = (
            f"{_cookie()}={_token()}; max-age={access.HOURS * 3600 * 7}; path=/; samesite=strict"
        )
        secure = "(location.protocol == 'https:' ? '; secure' : '')"
        st.html(
            f"<script>document.cookie = '{cookie}' + {secure}</script>",
            unsafe_allow_javascript=True,
        )
    return True


def _ask_for_code() -> None:
    access.codes()  # which prints them, where the server was not started by `app`
    st.title("Enter the code", anchor=False)
    with st.form("code", width=420):
        code = st.text_input("Access code", type="password", max_chars=100, autocomplete="off")
        st.caption(
            f"Ask whoever runs this server. A visit lasts {access.HOURS} hours, and then your "
            "uploads and models are deleted."
        )
        if st.form_submit_button("Enter", type="primary"):
            try:
                st.session_state["token"] = access.admit(code, _token())
            except HatelensError as error:
                st.error(str(error))
            else:
                st.rerun()


@st.cache_resource(ttl=access.HOURS * 3600, max_entries=access.MAX_VISITORS, show_spinner=False)
def _desk(token: str) -> dict[str, Any]:
    return {}


def desk() -> dict[str, Any]:
    """This browser's uploads and decisions. They outlive a reload, in memory alone."""
    return _desk(_token())
