"""The router that every feature uses. It refuses any part of a request that its route would ignore."""

from collections.abc import Callable, Coroutine
from functools import cached_property, partial
from typing import Any

from anyio import from_thread
from fastapi import APIRouter, Request, Response, params
from fastapi.concurrency import run_in_threadpool
from fastapi.dependencies.utils import get_flat_params
from fastapi.routing import APIRoute
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.datastructures import Headers

from app.access.cores import has_hung_up
from app.access.guests import guest_address
from app.api.bodies import SMALL_BYTES, read_body
from app.api.problems import validated
from app.api.sharing import SingleFlight
from app.errors import BadInputError
from warroom.errors import quoted, suggest
from warroom.setup.rules import ALIASES

# The query parameters that may be given several times.
REPEATABLE = {"pickup"}
_NOT_IN_QUERY = (params.Path, params.Header)


class _TextConvertor(PathConvertor):
    """`{name:text}` is the rest of a path, slashes and all. Unlike `{name:path}`, it cannot be empty."""

    regex = ".+"


register_url_convertor("text", _TextConvertor())


class StrictRoute(APIRoute):
    """Refuses unknown query parameters, and leaves what `read_body` finds in `request.state.body`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        fields = get_flat_params(self.dependant)
        parameters = [field.alias for field in fields if not isinstance(field.field_info, _NOT_IN_QUERY)]
        extra = self.openapi_extra or {}
        parameters += [parameter["name"] for parameter in extra.get("parameters", ())]
        takes_files = "text/plain" in extra.get("requestBody", {}).get("content", {})
        # People who open one chart together wait for one drawing.
        draws_charts = "image/png" in self.responses.get(200, {}).get("content", {})
        charts = SingleFlight[Response]()

        async def handle_strictly(request: Request) -> Response:
            if request.scope["query_string"]:
                _check_query(request, parameters)
            has_hung_up.set(lambda: from_thread.run(request.is_disconnected))
            if draws_charts:
                asked = request.scope["path"], request.scope["query_string"], guest_address() is None
                return await charts.get(asked, lambda: handle(request))
            if request.method != "POST":
                return await handle(request)
            context = request.app.state.context
            body = await read_body(request, context)
            if not self.body_field and (body.fields or body.is_file):
                raise BadInputError("This request takes no body.", "unexpected_body", ("body",))
            if body.is_file and not takes_files:
                raise BadInputError("The body should be a JSON object: {…}.", "bad_json", ("body",))
            request.state.body, request.state.json = body, body.fields
            if self.body_field and not body.is_file and len(body.content) >= SMALL_BYTES:
                # FastAPI would validate on the event loop. With the settings, a model counts its lists first.
                model: Any = self.body_field.field_info.annotation
                validate = partial(validated, model, body.fields, "body", context.settings)
                request.state.json = await run_in_threadpool(context.cores.for_step()(validate))
            return await handle(_JsonRequest(request.scope, request.receive))

        return handle_strictly


class _JsonRequest(Request):
    """Hands FastAPI the body that `read_body` has parsed. A deal file, or no body, is an empty object."""

    @cached_property
    def headers(self) -> Headers:
        others = [header for header in self.scope["headers"] if header[0] != b"content-type"]
        return Headers(raw=[*others, (b"content-type", b"application/json")])

    async def body(self) -> bytes:
        return b"{}"

    async def json(self) -> Any:
        return self.state.json


def _check_query(request: Request, known: list[str]) -> None:
    for name in request.query_params:
        if name not in known:
            message = f"Unknown query parameter {quoted(name)}. {suggest(name, known, ALIASES)}"
            raise BadInputError(message, "unknown_parameter", ("query", name))
        if name not in REPEATABLE and len(request.query_params.getlist(name)) > 1:
            raise BadInputError(
                f"The parameter {name!r} is given more than once.", "bad_input", ("query", name)
            )


def make_router(prefix: str, *, tag: str) -> APIRouter:
    return APIRouter(prefix=prefix, tags=[tag], route_class=StrictRoute)
