"""A post as HTML, with its words shaded."""

import html
from collections.abc import Collection, Iterable

import numpy as np

from ..detectors.protocol import Explanation
from ..explain.removal import Span
from ..explain.sentences import NOTABLE
from .theme import CLASSES, faded

_FULL = 2.0  # logits; no weaker push gets the strongest shade, or a calm post would look alarming
_FAINTEST = 0.1  # of the strongest


def full_push(explanations: Iterable[Explanation]) -> float:
    """The push that gets the strongest shade. Models that are shown together share it."""
    filled = (e.scores[~np.array(e.is_plain_name, bool), 2] for e in explanations)
    return max([_FULL, *(abs(pushes).max(initial=0) for pushes in filled)])


def shaded(
    text: str, explanation: Explanation, top: float, struck: Collection[Span] | None = None
) -> str:
    """`text` as HTML, each word shaded and underlined by its contribution. It may be masked.

    With `struck`, each word is a button. `text` holds those words, and the explanation does not.
    """
    spans, pushes = explanation.spans, explanation.scores[:, 2].tolist()
    looks = {
        span: _look(push, top, names_group, is_plain_name)
        for span, push, names_group, is_plain_name in zip(
            spans, pushes, explanation.names_group, explanation.is_plain_name, strict=True
        )
    }
    about = "The post"
    if struck is not None:
        about += ". Arrow keys choose a word, and Enter strikes it out."
        looks = {span: f'aria-pressed="false" {look}' for span, look in looks.items()}
        looks |= dict.fromkeys(struck, 'aria-pressed="true" title="Struck out"')
        looks = {
            (a, b): f'role="button" data-span="{a},{b}" {look}' for (a, b), look in looks.items()
        }
    parts, at = [], 0
    for (start, end), look in sorted(looks.items()):
        if start >= at:  # a word that was read anew can reach over a struck one
            parts.append(html.escape(text[at:start]))
            parts.append(f"<span {look}>{html.escape(text[start:end])}</span>")
            at = end
    scrolls = ' tabindex="0"' if struck is None else ""
    return (
        f'<div class="post" dir="auto" role="group" aria-label="{about}"{scrolls}>'
        f"{''.join(parts)}{html.escape(text[at:])}</div>"
    )


def _look(push: float, top: float, names_group: bool, is_plain_name: bool) -> str:
    """A plain name is never filled with a verdict's colour: it is the target, not the offence."""
    side, strength = "hate" if push > 0 else "non-hate", abs(push) / top
    classes, style, title = [], "", f"{push:+.2f}"
    if names_group:
        classes.append("names-group")
        title += ", names a group"
    if is_plain_name:
        if abs(push) >= NOTABLE:
            classes.append("up" if push > 0 else "down")
    elif strength > _FAINTEST:
        classes.append(f"to-{side}")
        fill, line = (faded(CLASSES[side], part) for part in (0.6 * strength**0.8, strength**0.4))
        style = f' style="background:{fill};border-color:{line}"'
    return f'class="{" ".join(classes)}" title="{title}"{style}'
