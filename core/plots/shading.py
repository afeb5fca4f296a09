"""A post as HTML, with its words shaded."""

import html

from ..detectors.protocol import Explanation
from .theme import CLASSES, faded


def shaded(text: str, explanation: Explanation) -> str:
    """The text as HTML, each word shaded and underlined by its contribution."""
    pushes = explanation.scores[:, 2].tolist()
    top, parts, at = max([1.0, *map(abs, pushes)]), [], 0
    for (start, end), push in zip(explanation.spans, pushes, strict=True):
        side, strength = "hate" if push > 0 else "non-hate", abs(push) / top
        word = html.escape(text[start:end])
        if strength > 0.03:
            shade = faded(CLASSES[side], 0.6 * strength**0.7)
            look = f'class="to-{side}" style="background:{shade}" title="{push:+.2f}"'
            word = f"<span {look}>{word}</span>"
        parts += [html.escape(text[at:start]), word]
        at = end
    return (
        f'<div class="post" dir="auto" tabindex="0">{"".join(parts)}{html.escape(text[at:])}</div>'
    )
