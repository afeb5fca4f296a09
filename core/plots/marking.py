"""A post as HTML, with some of its words marked."""

import html


def marked(text: str, spans: list[tuple[int, int]]) -> str:
    parts, at = [], 0
    for start, end in spans:
        parts += [html.escape(text[at:start]), f"<mark>{html.escape(text[start:end])}</mark>"]
        at = end
    return f'<p dir="auto">{"".join(parts)}{html.escape(text[at:])}</p>'
