"""One post's verdict and shaded words. Home opens on it, so it imports little."""

import streamlit as st

from core.detectors.protocol import Detector, Explanation, verdicts
from core.evaluation.verdicts import require_texts
from core.plots.shading import shaded
from pages.widgets.frame import mask_if_on

_KEY = (
    '<div class="key"><span class="to-hate">pushes toward hate</span> · '
    '<span class="to-non-hate">pushes toward non-hate</span> · darker is stronger</div>'
)


def show_verdict(detector: Detector, text: str, threshold: float = 0.5) -> Explanation:
    require_texts([text])
    explanation = detector.explain([text])[0]
    side, p = str(verdicts(explanation.p_hate, threshold)), explanation.p_hate
    percent = "&lt;1%" if p < 0.01 else "&gt;99%" if p > 0.99 else f"{p:.0%}"
    what = "hate" if detector.card.positive == "hate" else "hate or offence"
    st.html(
        f'<div class="verdict {side}"><b>{"▲" if side == "hate" else "▼"} {side.capitalize()}</b>'
        f"<span><strong>{percent}</strong> probability of {what}</span>"
        f'<div class="gauge"><i style="width:{p:.1%}"></i></div></div>'
    )
    st.html(shaded(mask_if_on(text), explanation) + _KEY)
    return explanation
