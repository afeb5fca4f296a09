"""A limit on wrong guesses at a code or a key."""

import ipaddress
import time
from contextlib import suppress
from math import ceil

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter


class Guesses:
    """Past the limit even a right guess is refused, or the answer would still tell which it was."""

    def __init__(self, most_a_minute: int) -> None:
        self._limit = RateLimitItemPerMinute(most_a_minute)
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def wait(self, address: str) -> int:
        """The seconds until this address may guess again, which is usually 0."""
        window = self._limiter.get_window_stats(self._limit, _holder(address))
        return 0 if window.remaining else max(1, ceil(window.reset_time - time.time()))

    def count_wrong(self, address: str) -> None:
        self._limiter.hit(self._limit, _holder(address))


def _holder(address: str) -> str:
    """One IPv6 customer has a whole network of addresses."""
    with suppress(ValueError):
        if (parsed := ipaddress.IPv6Address(address)).ipv4_mapped is None:
            return str(ipaddress.IPv6Network((int(parsed), 64), strict=False))
    return address
