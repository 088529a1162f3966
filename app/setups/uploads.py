"""A deal file with options in the query: the other way to send a setup."""

from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, BeforeValidator, Field, create_model
from starlette.datastructures import QueryParams

from app.api.bodies import SMALL_BYTES, Body
from app.api.problems import validated
from app.context import Context
from app.errors import BadInputError
from app.setups.schemas import ReadAs
from warroom import Rules
from warroom.deals.files import Layout, Top, read_deal
from warroom.results.base import Json
from warroom.setup.options import Option
from warroom.setup.requests import ABOUT_SEED, PlayerCount, Seed, SetupRequest
from warroom.setup.rules import OPTIONS, RulesRequest

Asked = TypeVar("Asked", bound=SetupRequest)

_FILE = {"type": "string", "format": "binary", "description": "A deal file."}
_BODY: Json = {
    "description": "JSON, or a deal file. The options in the query go with a deal file, or with no body.",
    "content": {
        "text/plain": {"schema": {"type": "string"}, "example": "Ann: K 5\nBob: 2 9 3\n"},
        "multipart/form-data": {
            "schema": {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
        },
    },
}
_EMPTY_FILE = ReadAs(
    layout=None,
    notes=[
        "The body was empty, so the deck was shuffled. If you meant to send a deal file, it has no cards."
    ],
)


def _as_parameter(option: Option) -> Any:
    return Annotated[
        option.type | None, BeforeValidator(option.from_text), Field(None, description=option.help)
    ]


if TYPE_CHECKING:
    RulesQuery = BaseModel
else:
    _PRESET = RulesRequest.model_fields["preset"]
    RulesQuery = create_model(
        "RulesQuery",
        preset=(_PRESET.annotation, _PRESET),
        **{name: _as_parameter(option) for name, option in OPTIONS.items()},
    )


class DealOptions(RulesQuery):
    """The query that goes with a deal file. A subclass adds the other fields of its route's JSON body."""

    layout: Layout | None = Field(None, description="How the deal file is laid out, where that is not plain.")
    top: Top | None = Field(
        None, description="Which card of each hand in the deal file is played first. The default is `first`."
    )
    players: PlayerCount | None = Field(None, description="How many play. A file that is one deck needs it.")
    seed: Seed | None = Field(None, description=ABOUT_SEED)


def takes_deal_file(options: type[DealOptions]) -> Json:
    """Give the `openapi_extra` of a route that calls `with_deal_file`.

    The options are no parameter of the route, because FastAPI would look for each of them in every request,
    which takes longer than dealing the game.
    """
    parameters = []
    for name, schema in options.model_json_schema()["properties"].items():
        del schema["default"]  # always null, which a query cannot say
        about = {"description": schema["description"], "schema": schema}
        parameters.append({"name": name, "in": "query", "required": False, **about})
    return {"parameters": parameters, "requestBody": _BODY}


async def with_deal_file(
    request: Request, asked: Asked, options: type[DealOptions]
) -> tuple[Asked, ReadAs | None]:
    """Give the JSON body, or the one that a deal file and the query amount to, and how it was read."""
    body: Body = request.state.body
    given = _read_query(request.query_params, options) if request.query_params else {}
    if given and body.fields:
        name = next(iter(given))
        message = f"The query parameter {name!r} goes with a deal file. With JSON, put it all in the body."
        raise BadInputError(message, "bad_input", ("query", name))
    for name in ("layout", "top"):
        if name in given and not body.is_file:
            raise BadInputError(
                f"There is a {name}, but no deal file in the body.", "bad_input", ("query", name)
            )
    if body.empty_type.startswith("text/"):
        message = "The deal file is empty. For a shuffled deck, send {} or no body."
        raise BadInputError(message, "bad_deal_file", ("body",))
    # Many clients call an empty POST JSON, and curl calls it a form, just as it does an empty file.
    read_as = _EMPTY_FILE if body.empty_type and "json" not in body.empty_type else None
    if not given and not body.is_file:
        return asked, read_as
    fields = _nested(given)
    if body.is_file:
        fields, read_as = await run_in_threadpool(
            _with_hands, request.app.state.context, fields, body.content
        )
    return validated(type(asked), fields, "body"), read_as


def _read_query(query: QueryParams, options: type[DealOptions]) -> Json:
    texts = {name: ",".join(query.getlist(name)) for name in options.model_fields if name in query}
    return validated(options, texts, "query").model_dump(exclude_defaults=True)


def _nested(options: Json) -> Json:
    """Give the JSON body that the options of a query amount to."""
    rules = {name: options.pop(name) for name in RulesQuery.model_fields if name in options}
    return options | {"rules": rules}


def _with_hands(context: Context, fields: Json, file: bytes) -> tuple[Json, ReadAs]:
    # Decoding a large file cannot pause.
    with context.cores.for_step(is_costly=len(file) >= SMALL_BYTES), context.cores.for_request() as pause:
        deal = read_deal(
            file,
            players=fields.get("players"),
            layout=fields.pop("layout", None),
            leftover=Rules.of(fields["rules"]).leftover,
            top=fields.pop("top", "first"),
            pause=pause,
        )
    fields["hands"] = [[str(card) for card in hand] for hand in deal.hands]
    fields["players"] = list(deal.names) if deal.names else len(deal.hands)
    return fields, ReadAs(layout=deal.layout, notes=list(deal.notes))
