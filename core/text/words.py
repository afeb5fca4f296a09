"""Text into words, with offsets into the text as typed. Training and scoring both start here."""

import html
import zlib
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

import regex

from ..errors import HatelensError
from ..progress import Progress
from .disguises import emoji_name, joints, normalise

MAX_CHARACTERS = 1_000_000
CHUNK = 4096

# What a platform or a data set puts around a post. Models read none of it.
_DRESSING = r"""
      <?(?:https?://|\bwww\.)[!#-;=?-~\p{Latin}]+>?
    | \b(?:[a-z\d-]{1,40}\.){1,3}(?:com|org|net|gov|co|ly|be|gg|io|it|tv|uk)/[!#-;=?-~]*
    | \[(?=[^\[\]]{0,2000}\]\(https?://) | \]\(https?://[^\s)]*\)      # a Markdown link
    | (?:\b(?:RT|via)\ |^\.)?[@＠][A-Za-z\d_]+(?:@[\w.-]+\w)?:? | ^RT\b:?  # X, Mastodon
    | (?<![\w/])/?[ur]/[\w-]{3,}:? | >! | !<(?!/?\w)                   # Reddit
    | <(?:@[!&]?|\#|t:)\d+(?::\w)?>:? | <a?:(?=\w+:\d+>) | :\d+>        # Discord
    | (?<!\w):(?=[a-z_]{2,40}:) | (?<=(?<!\w):[a-z_]{2,40}):            # an emoji's :code:
    | </?(?i:a|b|i|u|s|p|br|hr|em|strong|span|div|blockquote|code|pre|[uo]l|li|h\d|img|su[bp]|del)
        (?:\s+[\w-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s<>]+))*\s*/?>          # HTML
    | <(?:user|url|number|percent|money|date|time|email|phone|censored|repeat|allcaps|elong)>
    | \[(?:USER|URL|NAME)\] | \bURL\b                                  # data sets' stand-ins
    | ^[>\ ]*> | ^-\#?(?=\ ) | [*_~`|^\\\#]+                           # Markdown, a hashtag's sign
"""
_FLAGS = regex.VERBOSE | regex.V1 | regex.MULTILINE
_LETTER = r"[\w--[_\p{Han}\p{Hiragana}\p{Katakana}\p{Variation_Selector}\p{Cf}]]"
_PIECE = regex.compile(
    rf"""
      (?<dressing>{_DRESSING})
    | (?<![\w'’])(?:\p{{L}}\ ){{3,}}\p{{L}}(?![\w'’*])                   # s p a c e d
    | (?<![\w'’])[bcfnsBCFNS]\*{{2,}}(?![\w*])                          # f***
    | (?<word>{_LETTER}(?:(?!https?://){_LETTER}|\p{{Cf}}|(?:['’@$!]|\*+)(?={_LETTER}))*)
    | (?<emoji>(?=[\p{{Extended_Pictographic}}\p{{Regional_Indicator}}])\X)
        (?:(?=\g<emoji>(?!\p{{Emoji_Modifier}}|\u200d))\X)*            # a run is read once
    | (?![\s\p{{Cf}}\p{{Cc}}])\X                                       # a mark, or a Han character
    """,
    _FLAGS,
)
_ENTITY = regex.compile(r"&(?:amp;)*(#?\w{2,8};)")
_NOT_WORD = regex.compile(r"\W+")
_VISIBLE = regex.compile(r"[^\s\p{Cf}\p{Cc}]")


@dataclass(frozen=True)
class Words:
    """A text's words: `text[start:end]` as typed, and `forms` as models read them."""

    text: str
    spans: list[tuple[int, int]]
    forms: list[str]

    def joined(self) -> tuple[str, list[int]]:
        """The forms as one string, spaced as they were typed, and where each ends in it."""
        parts, ends, length = [], [], 0
        previous, last = self.spans[0][0] if self.spans else 0, ""
        for (start, end), form in zip(self.spans, self.forms, strict=True):
            touching = start == previous and not (form[:1].isalnum() and last.isalnum())
            parts.append(form if touching else " " + form)
            length += len(parts[-1])
            ends.append(length)
            previous, last = end, form[-1:]
        return "".join(parts), ends


def split_words(text: str) -> Words:
    if len(text) > MAX_CHARACTERS:
        raise HatelensError(
            f"A text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Split it."
        )
    plain, places = _unescaped(text)
    spans, forms = [], []
    for match in _PIECE.finditer(plain):
        kind, start = match.lastgroup, match.start()
        if kind == "word":
            for first, last, form in _read_word(match[0], plain[start - 1 : start] == "#"):
                spans.append((places[start + first], places[start + last]))
                forms.append(form)
        elif kind != "dressing":
            spans.append((places[start], places[match.end()]))
            forms.append(emoji_name(match["emoji"]) if kind == "emoji" else normalise(match[0]))
    return Words(text, spans, forms)


@lru_cache(maxsize=1 << 15)
def _read_word(word: str, hashtag: bool) -> list[tuple[int, int, str]]:
    """Each of the words that were typed as this one: its start, its end and its form."""
    form = normalise(word)
    edges = joints(form, hashtag)
    if len(form) != len(word):  # its letters no longer line up with what was typed
        return [(0, len(word), " ".join(form[a:b] for a, b in pairwise(edges)))]
    return [(a, b, form[a:b]) for a, b in pairwise(edges)]


def _unescaped(text: str) -> tuple[str, Sequence[int]]:
    """The text with its HTML entities decoded, and where each character of that was typed."""
    if "&" not in text:
        return text, range(len(text) + 1)
    places: list[int] = []
    parts, done = [], 0
    for entity in _ENTITY.finditer(text):
        if len(character := html.unescape("&" + entity[1])) == 1:
            parts += [text[done : entity.start()], character.replace("\xa0", " ")]
            places += range(done, entity.start() + 1)
            done = entity.end()
    return "".join(parts) + text[done:], [*places, *range(done, len(text) + 1)]


def undressed(text: str) -> str:
    """The text without its handles, links and markup."""
    return _dressing().sub(" ", _unescaped(text)[0])


@cache
def _dressing() -> regex.Pattern[str]:
    return regex.compile(_DRESSING, _FLAGS)


def is_blank(text: str) -> bool:
    return _VISIBLE.search(text) is None


def text_key(text: str) -> str:
    """What copies of a post share, whatever their letter case, spacing and punctuation."""
    return _NOT_WORD.sub("", text).casefold() or text.strip()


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
