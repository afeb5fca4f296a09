"""The service's routes, and starting it."""

import json
import os
import sys
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from pydantic import BaseModel, ConfigDict, Field, StrictBool
from starlette.exceptions import HTTPException

from .. import __version__
from ..detectors.loading import load_detector
from ..detectors.protocol import Detector
from ..errors import HatelensError
from ..evaluation.verdicts import verdict_records
from ..workspace.folders import Workspace, start_serving
from ..workspace.passes import LOOPBACK
from . import perspective
from .batching import Batcher
from .gate import Gate
from .refusals import Refusal

KEY = "HATELENS_API_KEY"
SHORTEST_KEY = 16
MOST_BYTES, MOST_TEXTS, MOST_CHARACTERS = 2 << 20, 1000, 100_000


class Posts(BaseModel):
    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"texts": ["Refugees are welcome here"]}]}
    )

    texts: Annotated[list[str], Field(max_length=MOST_TEXTS)]
    explain: StrictBool = False


def create_app(detector: Detector, key: str = "") -> FastAPI:
    app = FastAPIOffline(  # whose OpenAPI page loads nothing from another server
        title="hatelens",
        version=__version__,
        summary="Scores posts for hate. A score is evidence for a person to weigh.",
        redoc_url=None,
        max_body_size=MOST_BYTES,
        telemetry=dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False),
        exception_handlers=dict.fromkeys((Refusal, RequestValidationError, HTTPException), _refuse),
        swagger_ui_parameters={"validatorUrl": None},
    )
    app.add_middleware(Gate, key=key)
    batcher = Batcher(detector)
    secured: dict[str, Any] = {}
    if key:
        field = {"name": "key", "in": "query", "required": True, "schema": {"type": "string"}}
        secured = {"openapi_extra": {"parameters": [field]}}

    @app.post("/classify", **secured)
    async def classify(posts: Posts) -> Response:
        """A record for each text, in order, as `hatelens classify --json` writes it."""
        if any(len(text) > MOST_CHARACTERS for text in posts.texts):
            raise Refusal(413, f"A text is over the limit of {MOST_CHARACTERS:,} characters.")
        records = await batcher.records(posts.texts, posts.explain)
        return _json([{"text": text, **r} for text, r in zip(posts.texts, records, strict=True)])

    @app.post(f"/{perspective.PATH}", **secured)
    async def analyze(request: perspective.AnalyzeCommentRequest) -> Response:
        """Perspective's format. IDENTITY_ATTACK is p_hate, and TOXICITY is p_offensive."""
        return _json(await perspective.analyze(request, batcher))

    @app.get("/$discovery/rest")
    async def discovery(request: Request) -> dict[str, Any]:
        """What Google's client asks for first."""
        return perspective.discovery_document(str(request.base_url))

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """It answers once the model is ready."""
        card = detector.card
        return {"status": "ok", "model": card.name, "threshold": card.threshold}

    return app


def _json(content: object) -> Response:
    return Response(json.dumps(content, allow_nan=False), media_type="application/json")


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, e['loc']))[:100]}: {e['msg']}" for e in error.errors()[:3])
        message = (
            f"Send JSON as application/json, in the form that /docs shows. {'; '.join(faults)}"
        )
        if request.url.path.endswith(perspective.PATH):
            return perspective.error(message).response()
        return Refusal(422, message).response()
    if isinstance(error, HTTPException):
        return Refusal(error.status_code, error.detail).response()
    assert isinstance(error, Refusal)
    return error.response()


def run(host: str, port: int, model: str, workspace: Workspace) -> None:
    key = os.environ.get(KEY, "").strip()
    if (key or host not in LOOPBACK) and len(key) < SHORTEST_KEY:
        raise HatelensError(
            f"Set {KEY} to a secret of at least {SHORTEST_KEY} characters, which clients then send "
            "as their key. Only a service on loopback can do without one."
        )
    detector = load_detector(model, workspace=workspace)
    verdict_records(detector, ["#WarmingUp, so kein Client muss warten 🙂"], explain=True)
    start_serving()
    address = f"[{host}]" if ":" in host else host
    print(f"Serving {detector.card.name}. See http://{address}:{port}/docs", file=sys.stderr)
    # No access log: an address can hold the key.
    uvicorn.run(
        create_app(detector, key),
        host=host,
        port=port,
        access_log=False,
        log_level="warning",
        ws="none",
    )
