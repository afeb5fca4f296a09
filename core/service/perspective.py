"""The request and the answer of Perspective's `comments:analyze`, and its discovery document."""

from typing import Any

import regex
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from ..evaluation.verdicts import NOT_ENGLISH, Record
from ..text.language import language_of
from ..text.words import is_blank, split_words
from .batching import Batcher
from .refusals import Refusal

PATH = "v1alpha1/comments:analyze"
ATTRIBUTES = {"IDENTITY_ATTACK": "p_hate", "TOXICITY": "p_offensive"}
MOST_BYTES = 20_480  # Perspective's own limit on a comment
_SENTENCE = regex.compile(r"(?s).+?(?:[.!?]\s+|\n\s*|\Z)")


class _Message(BaseModel):
    """Google's JSON takes a field as `spanAnnotations` or as `span_annotations`, or as null."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class TextEntry(_Message):
    text: str | None = None
    type: str | None = None


class AttributeParameters(_Message):
    score_type: str | None = None
    score_threshold: float | None = None


class AnalyzeCommentRequest(_Message):
    comment: TextEntry | None = None
    requested_attributes: dict[str, AttributeParameters | None] | None = None
    languages: list[str] | str | None = None
    span_annotations: bool | None = None
    drop_unsupported_attributes: bool | None = None
    client_token: str | None = None


async def analyze(request: AnalyzeCommentRequest, batcher: Batcher) -> dict[str, Any]:
    text, wanted = _checked(request)
    languages = [request.languages] if isinstance(request.languages, str) else request.languages
    answer: dict[str, Any] = {"languages": languages or ["en"], "detectedLanguages": ["en"]}
    if request.client_token:
        answer["clientToken"] = request.client_token
    sentences = list(_SENTENCE.finditer(text)) if request.span_annotations else []
    spans = [sentence.span() for sentence in sentences] if sentences[1:] else []
    whole, *parts = await batcher.records([text, *(text[start:end] for start, end in spans)])

    foreign = [code for code in languages or [] if regex.split("[-_]", code.lower())[0] != "en"]
    if foreign or whole["note"] == NOT_ENGLISH:
        found = {"requestedLanguages": foreign}
        if not foreign:
            found = {"detectedLanguages": [language_of(split_words(text))]}
            answer |= found | {"languages": found["detectedLanguages"]}
        if request.drop_unsupported_attributes:
            return answer
        raise _unsupported_language(next(iter(wanted)), found)
    if whole["note"]:
        raise error("Unable to detect language", "LANGUAGE_DETECTION_FAILED")

    scored = list(zip(spans, parts, strict=True)) or [((0, len(text)), whole)]
    scores = {name: _scores(name, asked, text, whole, scored) for name, asked in wanted.items()}
    return answer | {"attributeScores": {name: found for name, found in scores.items() if found}}


def _checked(request: AnalyzeCommentRequest) -> tuple[str, dict[str, AttributeParameters]]:
    comment = request.comment or TextEntry()
    text, given = comment.text or "", request.requested_attributes or {}
    if len(text.encode(errors="replace")) > MOST_BYTES:
        raise error("Comment text too long.", "COMMENT_TOO_LONG")
    if is_blank(text):
        raise error("Comment must be non-empty.", "COMMENT_EMPTY")
    if comment.type not in (None, "PLAIN_TEXT", "TEXT_TYPE_UNSPECIFIED"):
        raise error("Currently, only 'PLAIN_TEXT' comments are supported")
    if not given:
        raise error("Missing requested_attributes", "NO_REQUESTED_ATTRIBUTES")
    wanted = {name: asked or AttributeParameters() for name, asked in given.items()}
    for name, asked in wanted.items():
        if name not in ATTRIBUTES:
            raise error(f"Unknown requested attribute: {name[:60]}")
        if (kind := asked.score_type or "PROBABILITY") not in (
            "PROBABILITY",
            "SCORE_TYPE_UNSPECIFIED",
        ):
            raise error(f"Requested score type {kind[:60]} is not supported by attribute {name}")
    return text, wanted


def _scores(
    name: str,
    asked: AttributeParameters,
    text: str,
    whole: Record,
    spans: list[tuple[tuple[int, int], Record]],
) -> dict[str, Any]:
    """Scores under the threshold are left out. Places count UTF-16 units, as JavaScript does."""
    field, least = ATTRIBUTES[name], asked.score_threshold or 0
    if whole[field] is None:  # this model has no such score
        raise error(f"Unknown requested attribute: {name}")
    span_scores = [
        {"begin": _units(text[:start]), "end": _units(text[:end]), "score": _score(record[field])}
        for (start, end), record in spans
        if not record["note"] and record[field] >= least
    ]
    found: dict[str, Any] = {"spanScores": span_scores} if span_scores else {}
    return found | ({"summaryScore": _score(whole[field])} if whole[field] >= least else {})


def _score(value: float) -> dict[str, Any]:
    return {"value": value, "type": "PROBABILITY"}


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def error(message: str, kind: str = "INVALID_REQUEST", **more: Any) -> Refusal:
    details = {
        "@type": "type.googleapis.com/google.commentanalyzer.v1alpha1.Error",
        "errorType": kind,
    }
    return Refusal(400, message, details | more)


def _unsupported_language(attribute: str, languages: dict[str, list[str]]) -> Refusal:
    [codes] = languages.values()
    return error(
        f"Attribute {attribute} does not support request languages: {', '.join(codes)[:100]}",
        "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
        languageNotSupportedByAttributeError=languages | {"attribute": attribute},
    )


def discovery_document(root: str) -> dict[str, Any]:
    """As much as Google's clients need to build `comments().analyze()`."""
    names = ("AnalyzeCommentRequest", "AnalyzeCommentResponse")
    method = {
        "id": "commentanalyzer.comments.analyze",
        "path": PATH,
        "httpMethod": "POST",
        "parameters": {},
        "request": {"$ref": names[0]},
        "response": {"$ref": names[1]},
    }
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": "commentanalyzer:v1alpha1",
        "name": "commentanalyzer",
        "version": "v1alpha1",
        "protocol": "rest",
        "rootUrl": root,
        "baseUrl": root,
        "servicePath": "",
        "parameters": {"key": {"type": "string", "location": "query"}},
        "schemas": {name: {"id": name, "type": "object", "properties": {}} for name in names},
        "resources": {"comments": {"methods": {"analyze": method}}},
    }
