"""Posts into windows of an encoder's tokens."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Protocol

from tokenizers import Tokenizer

from ..text.words import Words
from .windows import Windows, cut_windows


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
