"""Posts into windows of an encoder's tokens."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any, Protocol

import regex
from tokenizers import Tokenizer

from ..text.words import Words
from .windows import WIDTH, Windows, cut_windows

_HALF_EMOJI = regex.compile(r"\p{Cs}")  # which no tokenizer takes


class Reader(Protocol):
    def read(self, posts: Sequence[Words]) -> Windows: ...


class PieceReader:
    """A bare tokenizer has no per-call settings, so threads can share it."""

    def __init__(self, tokenizer_json: str) -> None:
        self.tokenizer = Tokenizer.from_str(tokenizer_json)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text
        probe = self.tokenizer.encode("a")
        inner = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self.before, self.after = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]

    def read(self, posts: Sequence[Words], special: bool = True) -> Windows:
        joined = [post.joined() for post in posts]
        encodings = self.tokenizer.encode_batch(
            [text for text, _ in joined], add_special_tokens=False
        )
        pieces, first = [], 0
        for (_, ends), encoding in zip(joined, encodings, strict=True):
            words = [first + bisect_left(ends, end) for _, end in encoding.offsets]
            pieces.append((encoding.ids, words))
            first += len(ends)
        if special:
            return cut_windows(pieces, self.before, self.after)
        return cut_windows(pieces, [], [])


class TransformersReader:
    """Through a tokenizer of transformers itself, for what a bare one cannot do.

    Some, such as BERTweet's, exist only in Python. And another's classifier is judged as its own
    pipeline runs it: on the text `as_typed`, with no repairs and no padding.
    """

    def __init__(self, tokenizer: Any, width: int = WIDTH, as_typed: bool = False) -> None:
        self.tokenizer, self.width, self.as_typed = tokenizer, width, as_typed
        probe = tokenizer("a", return_special_tokens_mask=True)
        inner = [i for i, special in enumerate(probe["special_tokens_mask"]) if not special]
        ids, start, end = probe["input_ids"], inner[0], inner[-1] + 1
        self.before, self.after = ids[:start], ids[end:]
        types = probe.get("token_type_ids")
        self._types = types and (types[:start], types[start : start + 1], types[end:])

    def token_types(self, length: int) -> list[int] | None:
        """The segment ids that the tokenizer gives a window of this length, if it gives any."""
        if not self._types:
            return None
        before, inner, after = self._types
        return before + inner * (length - len(before) - len(after)) + after

    def read(self, posts: Sequence[Words], special: bool = True) -> Windows:
        pieces, first = [], 0
        for post in posts:
            text, ends = self._as_typed(post) if self.as_typed else post.joined()
            ids, words = self._tokens(text, ends)
            if ends:
                pieces.append((ids, [first + min(word, len(ends) - 1) for word in words]))
            else:
                pieces.append((ids, [-1] * len(ids)))
            first += len(ends)
        before, after = (self.before, self.after) if special else ([], [])
        windows = cut_windows(pieces, before, after, width=self.width)
        return replace(windows, may_pad=not self.as_typed)

    def _as_typed(self, post: Words) -> tuple[str, list[int]]:
        return _HALF_EMOJI.sub("\ufffd", post.text), [end for _, end in post.spans]

    def _tokens(self, text: str, ends: list[int]) -> tuple[list[int], list[int]]:
        """The text's token ids, and each one's word, given where the words end."""
        if self.tokenizer.is_fast:
            found = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
            words = [bisect_left(ends, end) for _, end in found["offset_mapping"]]
            return found["input_ids"], words
        # With no offsets, line the text's tokens up with those of its words, each read alone.
        ids, alone = self._ids(text), []
        owners: list[int] = []
        for word, (start, end) in enumerate(pairwise([0, *ends])):
            alone += self._ids(text[start:end])
            owners += [word] * (len(alone) - len(owners))
        owners.append(len(ends))
        words = []
        for _, a, a_end, b, b_end in SequenceMatcher(None, alone, ids).get_opcodes():
            words += [owners[a + step * (a_end - a) // (b_end - b)] for step in range(b_end - b)]
        return ids, words

    def _ids(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False)
