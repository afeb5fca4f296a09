"""One post's verdict, its reasons and its shaded words. Home opens on it, so it imports little."""

import html
from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator as Place

from core.detectors.card import THRESHOLD
from core.detectors.protocol import Detector, Explanation
from core.evaluation.verdicts import note_on, require_texts
from core.explain.removal import Change, Span, smallest_change, strike
from core.explain.sentences import abusive_words, describe_change, describe_verdict, percent
from core.plots.shading import full_push, shaded
from core.text.words import split_words
from core.workspace.files import ASSETS
from pages.widgets.frame import mask_if_on
from pages.widgets.memory import recall, remember

KEY = (
    '<div class="key"><span class="to-hate">toward hate</span> '
    '<span class="to-non-hate">toward non-hate</span> '
    '<span class="names-group">names a group</span> '
    "More colour, more push. {}</div>"
)
_post = st.components.v2.component(
    "post",
    html='<div class="post-holder"></div>',
    js=(ASSETS / "post.js").read_text("utf-8"),
    isolate_styles=False,
)


def show_verdict(detector: Detector, text: str) -> Explanation | None:
    return show_verdicts([detector], [st.container()], text)[0]


def show_verdicts(
    detectors: Sequence[Detector], places: Sequence[Place], text: str
) -> list[Explanation | None]:
    """Each model's explanation of the post less its struck words; None if it cannot read it.

    The models share their scale of shades, and a word struck out for one is struck out for all.
    """
    require_texts([text])
    struck = _struck(text)
    notes = [note_on(text, detector.card) for detector in detectors]
    explained = [
        None if note else detector.explain([strike(text, struck)])[0]
        for detector, note in zip(detectors, notes, strict=True)
    ]
    top = full_push(filter(None, explained))
    for number, (detector, found) in enumerate(zip(detectors, explained, strict=True)):
        with places[number]:
            if not found:
                st.html(unread(text, str(notes[number])))
                continue
            shown = strike(mask_if_on(text), struck)
            change = _change(detector, found, f"change {number}")
            st.html(headline(detector, found, change, shown))
            _words(text, shaded(mask_if_on(text), found, top, struck), f"post {number}")
            if struck:
                _offer(_as_typed(detector, text, len(struck)), text, [], f"restore {number}")
            else:
                sentence = describe_change(found, change, shown)
                _offer(sentence, text, change.spans or None, f"try {number}")
    return explained


def _struck(text: str) -> list[Span]:
    """The words struck out of this post. Another post starts whole."""
    post, spans = recall("struck", ("", []))
    return spans if post == text else []


def _strike(text: str, spans: Sequence[Sequence[int]]) -> None:
    asked = set(map(tuple, spans))
    remember("struck", (text, [span for span in split_words(text).spans if span in asked]))


def headline(detector: Detector, explanation: Explanation, change: Change, shown: str) -> str:
    """The verdict and its reason, which quotes from `shown`: the post under any mask."""
    reason = describe_verdict(explanation, change, shown, abusive_words(detector, explanation))
    p = explanation.p_hate
    side, more = explanation.prediction, ""
    what = "hate" if detector.card.positive == "hate" else "hate or offence"
    chip = f"{'▲' if side == 'hate' else '▼'} {side.capitalize()}"
    if explanation.category == "offensive":
        side, chip = "offensive", "◆ Offensive, not hate"
        abusive = html.escape(percent(explanation.p_offensive or 0))
        more = f"<span>{abusive} probability that it is abusive</span>"
    if explanation.threshold != THRESHOLD:
        more += f"<span>This model flags from {100 * explanation.threshold:g}%</span>"
    return (
        f'<div class="verdict {side}"><b>{chip}</b>'
        f"<span><strong>{html.escape(percent(p))}</strong> probability of {what}</span>"
        f'<div class="gauge"><i style="width:{p:.1%}"></i></div>{more}</div>'
        f'<p class="why">{html.escape(reason)}</p>'
    )


def _words(text: str, post: str, key: str) -> None:
    def on_click() -> None:
        _strike(text, st.session_state[key].struck or [])

    _post(
        key=key,
        data={"post": post + KEY.format("Click a word to strike it out.")},
        on_struck_change=on_click,
    )


def unread(text: str, note: str) -> str:
    return (
        f'<div class="verdict unread"><b>○ No verdict</b><span>{note}</span></div>'
        f'<div class="post" dir="auto" tabindex="0">{html.escape(mask_if_on(text))}</div>'
    )


def _as_typed(detector: Detector, text: str, count: int) -> str:
    words = "1 word" if count == 1 else f"{count} words"
    before = percent(detector.predict([text])[0])
    return f"Scored with {words} struck out. The whole post scores {before}."


def _change(detector: Detector, explanation: Explanation, key: str) -> Change:
    """The last answer is kept, so that choosing a view does not search again."""
    asked = (detector.card, explanation.text, explanation.logit)
    if key not in st.session_state or st.session_state[key][0] != asked:
        st.session_state[key] = (asked, smallest_change(detector, explanation))
    return st.session_state[key][1]


def _offer(sentence: str, text: str, spans: list[Span] | None, key: str) -> None:
    """A sentence, and a button that leaves just these words struck out."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(f'<p class="change">{html.escape(sentence)}</p>', width="content")
        if spans is not None:
            label, icon = ("Try it", "format_strikethrough") if spans else ("Put back", "undo")
            st.button(
                label,
                key,
                type="tertiary",
                icon=f":material/{icon}:",
                on_click=_strike,
                args=(text, spans),
            )
