"""Requests that arrive while the model is busy are scored together."""

import asyncio
from collections import deque
from dataclasses import dataclass

from ..detectors.protocol import Detector
from ..evaluation.verdicts import Record, verdict_records
from .refusals import Refusal

BATCH_CHARACTERS = 20_000  # so that a short post never waits long behind a large request
MOST_WAITING = 4_000_000  # characters: about half a minute's work
_OVERHEAD = 50  # what a text costs beside its characters


@dataclass(frozen=True)
class _Piece:
    texts: list[str]
    explain: bool
    answer: "asyncio.Future[list[Record]]"


class Batcher:
    def __init__(self, detector: Detector) -> None:
        self.detector = detector
        self._pieces: deque[_Piece] = deque()
        self._waiting = 0
        self._worker: asyncio.Task | None = None

    async def records(self, texts: list[str], explain: bool = False) -> list[Record]:
        cost = _cost(texts)
        if self._waiting and self._waiting + cost > MOST_WAITING:
            raise Refusal(429, "The service has too many posts waiting. Try again shortly.", wait=5)
        self._waiting += cost
        try:
            records: list[Record] = []
            for some in _in_pieces(texts):
                piece = _Piece(some, explain, asyncio.get_running_loop().create_future())
                self._pieces.append(piece)
                if self._worker is None or self._worker.done():
                    self._worker = asyncio.create_task(self._work())
                records += await asyncio.shield(piece.answer)
            return records
        finally:
            self._waiting -= cost

    async def _work(self) -> None:
        while self._pieces:
            batch = self._take()
            texts = [text for piece in batch for text in piece.texts]
            try:
                records = iter(
                    await asyncio.to_thread(verdict_records, self.detector, texts, batch[0].explain)
                )
            except Exception as error:  # each request then answers with an error of its own
                for piece in batch:
                    piece.answer.set_exception(error)
            else:
                for piece in batch:
                    piece.answer.set_result([next(records) for _ in piece.texts])

    def _take(self) -> list[_Piece]:
        batch, cost = [self._pieces.popleft()], 0
        while self._pieces and self._pieces[0].explain == batch[0].explain:
            if (cost := cost + _cost(batch[-1].texts)) >= BATCH_CHARACTERS:
                break
            batch.append(self._pieces.popleft())
        return batch


def _cost(texts: list[str]) -> int:
    return sum(map(len, texts)) + _OVERHEAD * len(texts)


def _in_pieces(texts: list[str]) -> list[list[str]]:
    pieces: list[list[str]] = []
    cost = BATCH_CHARACTERS
    for text in texts:
        if cost >= BATCH_CHARACTERS:
            pieces.append([])
            cost = 0
        pieces[-1].append(text)
        cost += _cost([text])
    return pieces
