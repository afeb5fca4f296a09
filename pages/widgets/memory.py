"""What every control remembers, when its page is left, reloaded, gone Back to or linked to.

A choice stands in the URL, unless it is the default. A private value, such as typed text, never
does. Both are also kept for the browser, and follow it to any page with a control of that key.
A page that is opened by its address takes its choices from that alone, so that a link shows
everyone the same.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.visitors import browser_memory

T = TypeVar("T")


@dataclass
class _Visit:
    page: str
    by_address: bool
    linked: dict[str, Any]  # what the address says, until a control takes it up
    changed: dict[str, Any] = field(default_factory=dict)  # likewise, what `set_choice` says
    drawn: set[str] = field(default_factory=set)


def begin_page(title: str) -> None:
    before, context = st.session_state.get("visit"), get_script_run_ctx()
    by_address = before is None or bool(context and context.is_history_navigation)
    if before is None or by_address or before.page != title:
        linked = {key: _one_or_all(st.query_params.get_all(key)) for key in st.query_params}
        st.session_state["visit"] = _Visit(title, by_address, linked)


def recall(key: str, default: Any = None) -> Any:
    """Each tab starts from what the browser last did, and then goes its own way."""
    return _of_tab().get(key, default)


def remember(key: str, value: object) -> None:
    _of_tab()[key] = _of_browser()[key] = value


def forget(key: str) -> None:
    _of_tab().pop(key, None)
    _of_browser().pop(key, None)


def set_choice(key: str, value: object) -> None:
    """For the next time that this page draws the control. None is its default."""
    _visit().changed[key] = value


def is_linked(key: str) -> bool:
    """Whether the page's address has a value for a control that is not drawn yet."""
    return key in _visit().linked


def on_this_page(key: str) -> Any:
    """What the page's address or its control says, and never what followed from elsewhere."""
    visit = _visit()
    shown = st.session_state.get(key) if key in visit.drawn else None
    return visit.changed.get(key, visit.linked.get(key, shown))


def kept(
    draw: Callable[[], object],
    key: str,
    default: T,
    read: Callable[[Any], T],
    private: bool,
    can_show: Callable[[T], bool] = lambda value: True,
) -> T:
    """The value of the widget that `draw` makes under this key.

    `read` takes a value or a URL's text. It raises ValueError for one that the widget lacks.
    `can_show` keeps a particular value out of the URL.
    """
    visit = _visit()
    is_new, linked = key not in visit.drawn, visit.linked.get(key)
    if key in visit.changed:
        wanted = visit.changed[key]
    elif not is_new and key in st.session_state:
        wanted = st.session_state[key]
    elif is_new and not private and (visit.by_address or linked is not None):
        wanted = linked
    else:
        wanted = recall(key)
    try:
        value = default if wanted is None else read(wanted)
    except (ValueError, TypeError):
        value = default
    # An equal value may be another page's, which this page's widget would not take by itself.
    if st.session_state.get(key, default) != value or (is_new and value != default):
        st.session_state[key] = value
    draw()
    # Only now, since a run can be stopped at any of Streamlit's calls.
    visit.drawn.add(key)
    visit.linked.pop(key, None)
    visit.changed.pop(key, None)
    value = st.session_state.get(key, value)
    if value != recall(key, default):  # or an idle tab would undo another's work
        remember(key, value)
    if value == default and key in _of_tab():
        forget(key)  # so that it follows the default, if that changes
    _show_in_url(key, None if private or value == default or not can_show(value) else value)
    return value


def _show_in_url(key: str, value: object) -> None:
    """None takes the key out."""
    if value is None:
        if key in st.query_params:
            del st.query_params[key]
        return
    values = (value or [""]) if isinstance(value, list) else [value]
    texts = [str(each).lower() if isinstance(each, bool) else str(each) for each in values]
    if st.query_params.get_all(key) != texts:
        st.query_params[key] = texts


def _one_or_all(texts: list[str]) -> str | list[str]:
    return texts[0] if len(texts) == 1 else texts


def _visit() -> _Visit:
    return st.session_state["visit"]


def _of_browser() -> dict[str, Any]:
    return browser_memory().setdefault("controls", {})


def _of_tab() -> dict[str, Any]:
    if "controls" not in st.session_state:
        st.session_state["controls"] = dict(_of_browser())
    return st.session_state["controls"]
