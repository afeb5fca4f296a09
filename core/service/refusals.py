"""Errors, in the form that Google's APIs give them. None quotes a post."""

from typing import Any

from fastapi.responses import JSONResponse

_STATUS = {
    401: "UNAUTHENTICATED",
    403: "PERMISSION_DENIED",
    404: "NOT_FOUND",
    429: "RESOURCE_EXHAUSTED",
    500: "INTERNAL",
}


class Refusal(Exception):
    def __init__(
        self, code: int, message: str, details: dict[str, Any] | None = None, wait: int = 0
    ) -> None:
        """`wait` is the seconds after which the client may try again."""
        super().__init__(message)
        self.code, self.details, self.wait = code, details, wait

    def response(self) -> JSONResponse:
        error: dict[str, Any] = {
            "code": self.code,
            "message": str(self).encode(errors="replace").decode(),
            "status": _STATUS.get(self.code, "INVALID_ARGUMENT"),
        }
        if self.details:
            error["details"] = [self.details]
        headers = {"Retry-After": str(self.wait)} if self.wait else None
        return JSONResponse({"error": error}, self.code, headers)
