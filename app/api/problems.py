"""Turns every failure into an RFC 9457 problem that a person can act on."""

import json
from collections.abc import Mapping, Sequence
from http import HTTPMethod, HTTPStatus
from typing import TypeVar

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from app.errors import ServiceError
from warroom.errors import SetupError, quoted
from warroom.results.base import Json, Output
from warroom.setup.validation import MAX_FAULTS, fault

Model = TypeVar("Model", bound=BaseModel)

MEDIA_TYPE = "application/problem+json"


class Fault(Output):
    loc: list[str | int] = Field(
        description="`body`, `query`, `path` or `header`, then the path to the field."
    )
    msg: str = Field(description="What is wrong with it.")


class Problem(Output):
    """An error, as in RFC 9457."""

    type: str = Field(default="about:blank", description="Always `about:blank`: `code` tells problems apart.")
    title: str = Field(description="The name of the HTTP status.")
    status: int = Field(description="The HTTP status.")
    detail: str = Field(description="What is wrong, and what to do.")
    code: str = Field(description="A stable word for scripts, such as `game_over` or `bad_card`.")
    errors: list[Fault] = Field(description="The inputs at fault, if any.")


def problem(
    status: int,
    detail: str,
    code: str,
    *,
    faults: Sequence[Fault] = (),
    headers: Mapping[str, str] | None = None,
) -> Response:
    body = Problem(
        title=HTTPStatus(status).phrase, status=status, detail=detail, code=code, errors=list(faults)
    )
    return Response(json.dumps(body.model_dump()), status, headers, MEDIA_TYPE)


def problem_of(error: ServiceError) -> Response:
    faults = [Fault(loc=list(error.loc), msg=str(error))] if error.loc else []
    return problem(error.status, str(error), error.code, faults=faults, headers=error.headers)


def validated(model: type[Model], fields: Json, place: str, context: object = None) -> Model:
    """Validate a `body` or a `query` by hand, and raise the error that FastAPI would."""
    try:
        return model.model_validate(fields, context=context)
    except ValidationError as error:
        faults = [{**each, "loc": (place, *each["loc"])} for each in error.errors()]
        raise RequestValidationError(faults) from None


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(ServiceError)
    async def refused(request: Request, error: ServiceError) -> Response:
        return problem_of(error)

    @app.exception_handler(SetupError)
    async def bad_setup(request: Request, error: SetupError) -> Response:
        in_query = error.loc and error.loc[-1] in request.query_params
        loc = ["query", error.loc[-1]] if in_query else ["body", *error.loc]
        return problem(422, str(error), error.code, faults=[Fault(loc=loc, msg=str(error))])

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        found = [(each["loc"][0], fault(each, each["loc"][1:])) for each in error.errors()[:MAX_FAULTS]]
        faults = [Fault(loc=[place, *each.loc], msg=str(each)) for place, each in found]
        return problem(422, " ".join(each.msg for each in faults), found[0][1].code, faults=faults)

    @app.exception_handler(HTTPException)
    async def no_route(request: Request, error: HTTPException) -> Response:
        status = HTTPStatus(error.status_code)
        detail = f"{error.detail}: {request.method} {quoted(request.scope['path'])}. /docs lists the routes."
        # Starlette names the methods of only the first route that has the path.
        allow = {"Allow": _allowed_methods(request)} if status == HTTPStatus.METHOD_NOT_ALLOWED else None
        return problem(status, detail, status.name.lower(), headers=allow or error.headers)

    @app.exception_handler(ClientDisconnect)
    async def hung_up(request: Request, error: ClientDisconnect) -> Response:
        return problem(400, "The connection closed before the body was whole.", "incomplete_body")

    @app.exception_handler(Exception)
    async def crashed(request: Request, error: Exception) -> Response:
        return problem(500, "The service failed. Its log has the cause.", "internal_error")


def _allowed_methods(request: Request) -> str:
    def is_allowed(method: str) -> bool:
        scope = {"type": "http", "path": request.scope["path"], "method": method.replace("HEAD", "GET")}
        return any(route.matches(scope)[0] == Match.FULL for route in request.app.routes)

    return ", ".join(filter(is_allowed, HTTPMethod))
