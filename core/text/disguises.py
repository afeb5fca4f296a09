"""One word as models read it, whatever disguise it was typed in.

Each library is imported by the first word that needs it, so a plain post waits for none.
"""

import unicodedata
from functools import cache, lru_cache
from itertools import accumulate, pairwise

import regex

from ..workspace.files import ASSETS

_UNSEEN = regex.compile(r"[\p{Cf}\p{Cs} ]|(?<=\p{Latin})\p{M}+")
_STRETCHED = regex.compile(r"(?!KKK(?!K)|^[Kk]kk(?!k))(\p{L})\1{2,}")
_LEET = regex.compile(r"(?<=\p{L})[013457@$!]{1,2}(?=\p{L})")
_LETTERS = str.maketrans("013457@$!", "oieastasi")
# Text generators borrow the last two for the small capitals F and Q, which fonts often lack.
_PLAIN = str.maketrans("‘’“”ғǫ", "''\"\"fq")
_LATIN = regex.compile(r"\p{Latin}")
_ORNATE = regex.compile(r"[\u0250-\u02af\u1d00-\u1d7f\ua730\ua731\ua7af\U0001f130-\U0001f189]")
_FOREIGN = regex.compile(r"[\p{Cyrillic}\p{Greek}]")
_HUMP = regex.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_JOINABLE = range(6, 200)  # letters; shorter words are mostly slang, such as "finna"
# Words that are also parts of words, as in "apolitical" and "talkin"
_PREFIXES = frozenset(["a", "be", "for", "in", "out", "over", "pre", "sub", "under"])
_ENDINGS = frozenset(
    ["a", "able", "ally", "an", "as", "hood", "i", "ian", "in", "ing", "less", "or"]
)


@cache
def common_words() -> frozenset[str]:
    _about, words = (ASSETS / "common-words.txt").read_text("utf-8").split("\n", 1)
    return frozenset(words.split())


@lru_cache(maxsize=1 << 15)
def normalise(word: str) -> str:
    """Undo what hides a word from a model: odd code points, stretching, digits for letters."""
    if not word.isascii():
        word = _fold(unicodedata.normalize("NFKC", word).translate(_PLAIN))
    word = _LEET.sub(lambda match: match[0].translate(_LETTERS), _UNSEEN.sub("", word))
    return _STRETCHED.sub(r"\1\1", word)


@lru_cache(maxsize=1 << 12)
def emoji_name(symbol: str) -> str:
    import emoji

    if not emoji.is_emoji(symbol):
        return normalise(symbol)
    name = emoji.demojize(symbol, delimiters=("", "")).replace("_skin_tone", "_skin")
    return name.replace("_", " ")


def joints(word: str, hashtag: bool) -> list[int]:
    """Where words that were typed as one begin and end: [0, 1, 5, 10] for "IHateRain"."""
    whole = [0, len(word)]
    if not (word.isascii() and word.replace("'", "").isalnum()) or word.lower() in common_words():
        return whole
    if word.istitle() and not (hashtag or word[0] == "I"):  # a name, such as Penistone
        return whole
    humps = [0, *(hump.start() for hump in _HUMP.finditer(word)), len(word)]
    parts = [word[start:end] for start, end in pairwise(humps)]
    if not (hashtag or all(map(_is_word, parts))):  # capitals may be random, as in "sTuPiD"
        parts = [word]
    return [0, *accumulate(len(piece) for part in parts for piece in _unjoin(part, hashtag))]


def is_real_word(word: str) -> bool:
    """Whether it is among the 126,000 English words that joined ones are split into."""
    import wordninja

    return wordninja.split(word) == [word]


def _is_word(part: str) -> bool:
    return part.lower() in common_words() or len(part) > 4


def _unjoin(word: str, hashtag: bool) -> list[str]:
    if len(word) not in _JOINABLE or not word.isalpha() or word.lower() in common_words():
        return [word]
    import wordninja

    parts = wordninja.split(word)
    if (
        not hashtag
        and len(parts) == 2
        and (parts[0].lower() in _PREFIXES or parts[1].lower() in _ENDINGS)
    ):
        return [word]
    # A name or a misspelling falls into scraps, and is better left whole.
    return parts if all(map(_is_word, parts)) else [word]


def _fold(word: str) -> str:
    """Small capitals, boxed letters and look-alikes as plain letters. Russian stays Russian."""
    word = _plain(word, _ORNATE)
    twins = _FOREIGN.sub(lambda letter: _twin(letter[0]), word)
    if not _LATIN.search(word):
        return twins if twins.lower() in common_words() else word
    return _plain(twins, _FOREIGN)


def _plain(word: str, letters: regex.Pattern[str]) -> str:
    if not letters.search(word):
        return word
    from anyascii import anyascii

    return letters.sub(lambda letter: anyascii(letter[0]), word)


@cache
def _twin(letter: str) -> str:
    """The Latin letter that looks the same, if there is one."""
    from confusable_homoglyphs.confusables import is_confusable

    found = is_confusable(letter, greedy=True) or [{"homoglyphs": []}]
    twins = [twin["c"] for twin in found[0]["homoglyphs"]]
    twin = min((twin for twin in twins if twin.isascii() and twin.isalpha()), default=letter)
    return "I" if twin == "l" and letter.isupper() else twin  # Unicode files I under l
