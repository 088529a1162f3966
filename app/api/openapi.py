"""The OpenAPI document: FastAPI's own, with our errors in place of its."""

from collections.abc import Callable
from typing import Any

from fastapi import FastAPI

from app.api.problems import MEDIA_TYPE, Problem
from app.errors import BadInputError, NotFoundError, ServiceError, TooLargeError, UnavailableError
from app.schemas import Json

DESCRIPTION = """
The card game War: play it turn by turn, or simulate it by the million.

- A **setup** is `players`, `deck`, `rules`, `hands` and `seed`, all optional. Every game and job shows its
  setup in full. Posted back, that gives the same again.
- Long work is a **job**: `POST` it, then `GET` it with `?wait=` until its `status` is `done`.
- An unknown field or parameter is an error. Errors are `application/problem+json`.
"""
_SCHEMAS = "#/components/schemas/"


def problems(*errors: type[ServiceError]) -> dict[int | str, Json]:
    """A route's `responses`. 404, 413, 422 and 503 are added where they can happen, unasked."""
    return {
        str(error.status): {
            "description": error.__doc__,
            "content": {MEDIA_TYPE: {"schema": {"$ref": _SCHEMAS + "Problem"}}},
            "headers": {name: {"schema": {"type": "string"}} for name in error.headers},
        }
        for error in errors
    }


def created(description: str) -> Json:
    """The response of a route that creates something."""
    location = {"description": "Where to read it.", "schema": {"type": "string"}}
    return {"description": description, "headers": {"Location": location}}


def complete_openapi(app: FastAPI, *, amend: Callable[[Json], Json]) -> None:
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        return app.openapi_schema or amend(_complete(generate()))

    vars(app)["openapi"] = openapi


def _complete(document: Json) -> Json:
    schemas = document["components"]["schemas"]
    for name in ("HTTPValidationError", "ValidationError"):
        schemas.pop(name, None)
    problem = Problem.model_json_schema(ref_template=_SCHEMAS + "{model}", mode="serialization")
    schemas.update(problem.pop("$defs"), Problem=problem)

    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            errors: list[type[ServiceError]] = [BadInputError, UnavailableError]
            errors += [NotFoundError] if "{" in path else []
            errors += [TooLargeError] if method == "post" else []
            operation["responses"] = dict(sorted((operation["responses"] | problems(*errors)).items()))
            if body := operation.get("requestBody"):
                # No body is read as an empty object.
                name = body["content"]["application/json"]["schema"]["$ref"].removeprefix(_SCHEMAS)
                body["required"] = "required" in schemas[name]
    return document
