"""Who may ask, and how often. It is settled before a request's body is read."""

import hmac

from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from ..workspace.guesses import Guesses
from ..workspace.passes import LOOPBACK
from .refusals import Refusal

REQUESTS_A_SECOND = 5000  # from one address
WRONG_KEYS = 10  # a minute, from one address


class Gate:
    """With a key, all that scores needs it. Without one, only this machine may ask."""

    def __init__(self, app: ASGIApp, key: str) -> None:
        self.app, self.key = app, key.encode()
        self.guesses = Guesses(WRONG_KEYS)
        self.rate = RateLimitItemPerSecond(REQUESTS_A_SECOND)
        self.limiter = FixedWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal.response() if refusal else self.app)(scope, receive, send)

    def _refusal(self, request: Request) -> Refusal | None:
        address, headers = request.client.host if request.client else "", request.headers
        if not self.limiter.hit(self.rate, address):
            return Refusal(429, f"The limit is {REQUESTS_A_SECOND:,} requests a second.", wait=1)
        if not self.key:
            host = headers.get("host", "").removesuffix(f":{request.scope['server'][1]}")
            if host.strip("[]") in LOOPBACK and not {"x-forwarded-for", "forwarded"} & {*headers}:
                return None
            return Refusal(
                403, "To answer through a proxy or by another name, set HATELENS_API_KEY."
            )
        if request.method in ("GET", "HEAD"):  # the health check and the descriptions
            return None
        given = (
            headers.get("authorization", "").removeprefix("Bearer ")
            or headers.get("x-goog-api-key")
            or request.query_params.get("key")
        )
        if not given:
            return Refusal(401, "Give the API key, as ?key= or as a bearer token.")
        if seconds := self.guesses.wait(address):
            return Refusal(429, "Too many wrong keys. Try again in a minute.", wait=seconds)
        if not hmac.compare_digest(given.encode(errors="replace"), self.key):
            self.guesses.count_wrong(address)
            return Refusal(403, "API key not valid. Please pass a valid API key.")
        return None
