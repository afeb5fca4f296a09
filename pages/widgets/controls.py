"""Streamlit's controls, each of which keeps its value. Pages use these, and never the bare ones.

Options are values, or a mapping from each value to its label. A URL may give either. Further
arguments go to Streamlit.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from pages.widgets.memory import kept, remember

T = TypeVar("T")
Number = TypeVar("Number", int, float)
Options = Iterable[T] | Mapping[T, str]
FIRST: Any = object()  # as a default: the first option


def select(
    label: str,
    options: Options[T],
    key: str,
    default: T = FIRST,
    private: bool = False,
    **more: Any,
) -> T:
    return _indexed(st.selectbox, label, options, key, default, private, more)


def radio(
    label: str,
    options: Options[T],
    key: str,
    default: T = FIRST,
    private: bool = False,
    **more: Any,
) -> T:
    return _indexed(st.radio, label, options, key, default, private, more)


def segments(label: str, options: Options[T], key: str, default: T = FIRST, **more: Any) -> T:
    """With None as the default, the chosen one can be switched off again."""
    labels = _labels(options)
    default = next(iter(labels)) if default is FIRST else default
    more = {"required": default is not None, "format_func": labels.get, "wrap": True} | more
    draw = partial(st.segmented_control, label, list(labels), default=default, key=key, **more)
    return kept(draw, key, default, partial(option_for, labels), False)


def several(
    label: str,
    options: Options[T],
    key: str,
    default: Iterable[T] = (),
    private: bool = False,
    **more: Any,
) -> list[T]:
    labels, start = _labels(options), list(default)

    def read(wanted: Any) -> list[T]:
        given = wanted if isinstance(wanted, list) else [wanted]
        found = (_match(labels, each) for each in given)
        return list(dict.fromkeys(option for matches in found for option in matches[:1]))

    more = {"format_func": labels.get, "wrap": True, "select_all": False} | more
    draw = partial(st.multiselect, label, list(labels), start, key=key, **more)
    return kept(draw, key, start, read, private)


def steps(label: str, options: Options[T], key: str, default: T, **more: Any) -> T:
    """A slider over uneven steps."""
    labels = _labels(options)
    draw = partial(st.select_slider, label, list(labels), default, labels.get, key=key, **more)
    return kept(draw, key, default, partial(option_for, labels), False)


def slider(label: str, low: Number, high: Number, key: str, default: Number, **more: Any) -> Number:
    draw = partial(st.slider, label, low, high, default, key=key, **more)
    return kept(draw, key, default, partial(_within, low, high), False)


def number(
    label: str,
    low: Number,
    high: Number,
    key: str,
    default: Any,
    private: bool = False,
    **more: Any,
) -> Any:
    """With None as the default, it may be left empty."""
    draw = partial(st.number_input, label, low, high, default, key=key, **more)
    return kept(draw, key, default, partial(_within, low, high), private)


def switch(label: str, key: str, default: bool = False, private: bool = False, **more: Any) -> bool:
    draw = partial(st.toggle, label, default, key=key, **more)
    return kept(draw, key, default, partial(option_for, {True: "true", False: "false"}), private)


def line(label: str, key: str, default: str = "", **more: Any) -> str:
    return _typed(st.text_input, label, key, default, more).strip()


def box(label: str, key: str, default: str = "", **more: Any) -> str:
    return _typed(st.text_area, label, key, default, more)


def option_for(labels: Mapping[T, str], wanted: object) -> T:
    """The option with this value or label, in any letter case."""
    if not (found := _match(labels, wanted)):
        raise ValueError(wanted)
    return found[0]


def _match(labels: Mapping[T, str], wanted: object) -> list[T]:
    exact, text = [option for option in labels if option == wanted], str(wanted).casefold()
    return exact or [
        option for option in labels if text in (str(option).casefold(), labels[option].casefold())
    ]


def _labels(options: Options[T]) -> dict[T, str]:
    return dict(options) if isinstance(options, Mapping) else {each: str(each) for each in options}


def _within(low: Number, high: Number, wanted: Any) -> Number:
    if not low <= (value := type(low)(wanted)) <= high:
        raise ValueError(wanted)
    return value


def _indexed(
    widget: Callable,
    label: str,
    options: Options[T],
    key: str,
    default: T,
    private: bool,
    more: dict,
) -> T:
    labels = _labels(options)
    default = next(iter(labels)) if default is FIRST else default
    index = None if default is None else list(labels).index(default)
    draw = partial(widget, label, list(labels), index, labels.get, key=key, **more)
    return kept(draw, key, default, partial(option_for, labels), private)


def _typed(widget: Callable, label: str, key: str, default: str, more: dict) -> str:
    def keep() -> None:  # a click on a link sends the text, and ends the run before it gets here
        remember(key, st.session_state[key])

    draw = partial(widget, label, default, key=key, on_change=keep, **more)
    return kept(draw, key, default, str, True)
