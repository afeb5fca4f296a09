"""The manual's glossary, for the pages' help."""

import re

from core.workspace.files import ROOT

_ROW = re.compile(r"^\| (?!Term )(.+?) \| (.+) \|$", re.MULTILINE)
GLOSSARY: dict[str, str] = dict(_ROW.findall((ROOT / "docs" / "glossary.md").read_text("utf-8")))


def defined(*terms: str) -> str:
    """As Markdown."""
    return "\n\n".join(f"**{term}.** {GLOSSARY[term]}" for term in terms)
