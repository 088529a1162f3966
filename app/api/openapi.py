"""The OpenAPI document: FastAPI's own, with our problem replies in place of its validation errors."""

import re
import threading
from collections.abc import Callable
from http import HTTPStatus
from importlib.resources import files
from typing import Any

from fastapi import FastAPI

from app.api.problems import MEDIA_TYPE, Fault, Problem
from app.errors import BadInputError, NotFoundError, ServiceError, TooLargeError, UnavailableError
from warroom.results.base import Json

DESCRIPTION = (files("app.api.docs") / "introduction.md").read_text(encoding="utf-8")
_SCHEMAS = "#/components/schemas/"
# The `responses` of a route that answers with server-sent events.
EVENTS: dict[int | str, Json] = {200: {"content": {"text/event-stream": {"schema": {"type": "string"}}}}}
# By status, the `code` and `detail` of a typical refusal.
_TYPICAL = {
    401: ("bad_key", "That is not this service's API key."),
    403: (
        "host_not_allowed",
        "This service does not answer to 'war.example.org'. Add the name to WARROOM_ALLOWED_HOSTS.",
    ),
    404: ("not_found", "Nothing has the id 'abc'."),
    409: ("game_over", "The game is over: won at turn 312."),
    413: ("body_too_large", "The body is over the limit of 1,048,576 bytes."),
    422: ("unknown_parameter", "Unknown query parameter 'sead'. Did you mean 'seed'?"),
    429: ("too_busy", "Too many long requests are under way. Try again shortly."),
    503: ("database_unavailable", "The database is away or full. Try again shortly."),
}


def problems(*errors: type[ServiceError]) -> dict[int | str, Json]:
    """Describe errors for a route's `responses`. 404, 413, 422 and 503 are added wherever they can happen."""
    return {
        str(error.status): {
            "description": error.__doc__,
            "content": {
                MEDIA_TYPE: {"schema": {"$ref": _SCHEMAS + "Problem"}, "example": _example(error.status)}
            },
            "headers": {name: {"schema": {"type": "string"}} for name in error.headers},
        }
        for error in errors
    }


def _example(status: int) -> Json:
    code, detail = _TYPICAL[status]
    faults = [Fault(loc=["query", "sead"], msg=detail)] if status == 422 else []
    title = HTTPStatus(status).phrase
    return Problem(title=title, status=status, detail=detail, code=code, errors=faults).model_dump()


def text_reply(media_type: str, description: str) -> dict[int | str, Json]:
    """Describe a 200 that is text of this type, for a route's `responses`."""
    return {200: {"description": description, "content": {media_type: {"schema": {"type": "string"}}}}}


def created(description: str) -> Json:
    """Describe the reply of a route that creates something, with its `Location`."""
    location = {"description": "Where to read it.", "schema": {"type": "string"}}
    return {"description": description, "headers": {"Location": location}}


def complete_openapi(app: FastAPI, *, amend: Callable[[Json], Json]) -> None:
    """Make `app.openapi()` give the completed document, which `amend` may change last."""
    generate, writing = app.openapi, threading.Lock()

    def openapi() -> dict[str, Any]:
        # FastAPI keeps the document before it is completed.
        with writing:
            return app.openapi_schema or amend(_complete(generate()))

    vars(app)["openapi"] = openapi


def _complete(document: Json) -> Json:
    schemas = document["components"]["schemas"]
    for name in ("HTTPValidationError", "ValidationError"):
        schemas.pop(name, None)
    problem = Problem.model_json_schema(ref_template=_SCHEMAS + "{model}", mode="serialization")
    schemas.update(problem.pop("$defs"), Problem=problem)
    _spell_constants_as_enums(document)

    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            errors: list[type[ServiceError]] = [BadInputError, UnavailableError]
            errors += [NotFoundError] if "{" in path else []
            errors += [TooLargeError] if method == "post" else []
            for status, reply in operation["responses"].items():
                if status.startswith("2"):
                    _describe(reply, schemas)
                    _suit_generated_clients(reply)
            operation["responses"] = dict(sorted((operation["responses"] | problems(*errors)).items()))
            if body := operation.get("requestBody"):
                # No body is read as an empty object.
                name = body["content"]["application/json"]["schema"]["$ref"].removeprefix(_SCHEMAS)
                body["required"] = not {"required", "minProperties"}.isdisjoint(schemas[name])
    return document


def _describe(reply: Json, schemas: Json) -> None:
    """Says what the reply is, where FastAPI would call it a "Successful Response"."""
    if reply["description"] != "Successful Response":
        return
    if "content" not in reply:
        reply["description"] = "It is done, and there is nothing to show."
    elif "text/event-stream" in reply["content"]:
        reply["description"] = 'A stream of events. "Try it out" cannot follow it, but `curl -N` can.'
    elif name := reply["content"].get("application/json", {}).get("schema", {}).get("$ref"):
        schema = schemas[name.removeprefix(_SCHEMAS)]
        words = re.sub(r"\B(?=[A-Z])", " ", schema["title"]).lower()
        named = re.sub(r"page\[(.+)\]", r"page, with an item for each \1", words)
        reply["description"] = schema.get("description", f"The {named}.").partition("\n\n")[0]


def _suit_generated_clients(reply: Json) -> None:
    content = reply.get("content", {})
    if "text/event-stream" in content:
        # FastAPI's `itemSchema` belongs to OpenAPI 3.2.
        content["text/event-stream"] = {"schema": {"type": "string"}}
    # A generated client reads every reply as the first type that it knows, and knows no pictures.
    if not all(kind.startswith(("text/", "application/json")) for kind in content):
        as_bytes = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
        reply["content"] = as_bytes | content
    else:
        for kind in content.values():
            kind["schema"].pop("format", None)


def _spell_constants_as_enums(part: Any) -> None:
    """Write each constant in a union as an enum of one value.

    In a union such as a number or "all", a generated client refuses whatever is not the constant.
    """
    if isinstance(part, dict):
        for member in part.get("anyOf", []) + part.get("oneOf", []):
            if "const" in member:
                member["enum"] = [member.pop("const")]
        part = list(part.values())
    for inner in part if isinstance(part, list) else ():
        _spell_constants_as_enums(inner)
