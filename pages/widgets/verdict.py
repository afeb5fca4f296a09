"""One post's verdict and shaded words. Home opens on it, so it imports little."""

import html

import streamlit as st

from core.detectors.protocol import Detector, Explanation
from core.evaluation.verdicts import note_on, require_texts, verdict_record
from core.plots.shading import shaded
from pages.widgets.frame import mask_if_on

_KEY = (
    '<div class="key"><span class="to-hate">pushes toward hate</span> · '
    '<span class="to-non-hate">pushes toward non-hate</span> · darker is stronger</div>'
)


def show_verdict(detector: Detector, text: str, threshold: float = 0.5) -> Explanation | None:
    """None for a post that the model cannot read."""
    require_texts([text])
    if note := note_on(text, detector.card):
        st.html(f'<div class="verdict unread"><b>○ No verdict</b><span>{note}</span></div>')
        st.html(f'<div class="post" dir="auto" tabindex="0">{html.escape(mask_if_on(text))}</div>')
        return None
    explanation = detector.explain([text])[0]
    record = verdict_record(text, explanation.p_hate, explanation.p_offensive, threshold)
    side, p = record["prediction"], explanation.p_hate
    what = "hate" if detector.card.positive == "hate" else "hate or offence"
    chips = f"<b>{'▲' if side == 'hate' else '▼'} {side.capitalize()}</b>"
    more = ""
    if record["category"] == "offensive":
        side, chips = "offensive", "<b>◆ Offensive, not hate</b>"
        more = f"<span>{_percent(record['p_offensive'])} probability that it is abusive</span>"
    elif record["targets"]:
        more = f"<span>Names: {html.escape(', '.join(record['targets']))}</span>"
    st.html(
        f'<div class="verdict {side}">{chips}'
        f"<span><strong>{_percent(p)}</strong> probability of {what}</span>"
        f'<div class="gauge"><i style="width:{p:.1%}"></i></div>{more}</div>'
    )
    st.html(shaded(mask_if_on(text), explanation) + _KEY)
    return explanation


def _percent(p: float) -> str:
    return "&lt;1%" if p < 0.01 else "&gt;99%" if p > 0.99 else f"{p:.0%}"
