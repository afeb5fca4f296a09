"""Text into words, with offsets into the text as typed. Training and scoring both start here."""

import html
import unicodedata
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from ..errors import HatelensError
from ..progress import Progress

MAX_CHARACTERS = 1_000_000
CHUNK = 4096

_WORD = regex.compile(
    r"""
      (?:https?://|www\.)\S+                        # a link
    | @\w+ | <(?:user|number|percent|url)>          # a handle, or a data set's stand-in
    | &\#?\w{2,8};                                  # an HTML entity
    | (?<![\w'’])(?:\p{L}\ ){3,}\p{L}(?![\w'’*])    # s p a c e d
    | [\p{Han}\p{Hiragana}\p{Katakana}]
    | \w(?:[\w\p{Cf}--\p{Han}\p{Hiragana}\p{Katakana}]|(?:['’@$!]|\*+)(?=\w))*
    | (?![\s\p{Cf}\p{Cc}])\X                        # an emoji or a mark
    """,
    regex.VERBOSE | regex.V1,
)
_LINK = regex.compile(r"https?://|www\.|URL$|<url>")
_UNSEEN = regex.compile(r"[\p{Cf}\p{Cs} ]")
_STRETCHED = regex.compile(r"(\p{L})\1{2,}")
_LEET = regex.compile(r"(?<=\p{L})[013457@$!]{1,2}(?=\p{L})")
_LETTERS = str.maketrans("013457@$!", "oieastasi")
_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Words:
    """A text's words: `text[start:end]` as typed, and `forms` as models read them."""

    text: str
    spans: list[tuple[int, int]]
    forms: list[str]

    def joined(self) -> tuple[str, list[int]]:
        """The forms as one string, spaced as they were typed, and where each ends in it."""
        parts, ends, length = [], [], 0
        previous = self.spans[0][0] if self.spans else 0
        for (start, end), form in zip(self.spans, self.forms, strict=True):
            parts.append(form if start == previous else " " + form)
            length += len(parts[-1])
            ends.append(length)
            previous = end
        return "".join(parts), ends


def split_words(text: str) -> Words:
    if len(text) > MAX_CHARACTERS:
        raise HatelensError(
            f"A text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split it."
        )
    matches = list(_WORD.finditer(text))
    return Words(text, [m.span() for m in matches], [normalise(m[0]) for m in matches])


@lru_cache(maxsize=1 << 17)
def normalise(word: str) -> str:
    """Undo what hides a word from a model: odd code points, stretching, digits for letters."""
    if _LINK.match(word):
        return "link"
    if len(word) > 1 and word[0] in "@<":
        return "user" if word[0] == "@" else word[1:-1]
    word = _UNSEEN.sub("", unicodedata.normalize("NFKC", html.unescape(word))).translate(_QUOTES)
    return _STRETCHED.sub(r"\1\1", _LEET.sub(lambda m: m[0].translate(_LETTERS), word))


def is_blank(text: str) -> bool:
    return _WORD.search(text) is None


def text_key(text: str) -> str:
    """What copies of a post share, whatever their letter case, spacing and punctuation."""
    return regex.sub(r"\W+", "", text).casefold() or text.strip()


def fingerprint(text: str) -> int:
    """Enough to know a training post again, and too little to rebuild it."""
    return zlib.crc32(text_key(text).encode(errors="replace"))


def chunks(texts: Sequence[str], progress: Progress) -> Iterator[list[Words]]:
    """Texts as words, a few thousand at a time, which bounds memory."""
    texts = [texts] if isinstance(texts, str) else list(texts)
    for start in range(0, len(texts), CHUNK):
        progress("Reading posts", start, len(texts))
        yield [split_words(text) for text in texts[start : start + CHUNK]]
    progress("Reading posts", len(texts), len(texts))


def space_tokens(text: str, spans: list[tuple[int, int]]) -> list[int]:
    """The place of each word among the text's space-separated tokens, which rationales count."""
    spaces = [match.start() for match in regex.finditer(" ", text)]
    return [bisect_left(spaces, start) for start, _ in spans]
