"""A deal file with options in the query: the other way to send a setup."""

from typing import TypeVar

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import Field, ValidationError

from app.api.bodies import Body
from app.errors import BadInputError
from app.schemas import Json
from app.setups.rules import RulesQuery
from app.setups.schemas import ABOUT_SEED, PlayerCount, Seed, SetupRequest
from warroom import Rules
from warroom.deals.files import Layout, read_deal

Asked = TypeVar("Asked", bound=SetupRequest)

_FILE = {"type": "string", "format": "binary", "description": "A deal file."}
# The `openapi_extra` of a route that takes deal files.
TAKES_DEAL_FILE: Json = {
    "requestBody": {
        "description": "JSON, or a deal file. The options in the query go with a deal file, or with no body.",
        "content": {
            "text/plain": {"schema": {"type": "string"}, "example": "Ann: K 5\nBob: 2 9 3\n"},
            "multipart/form-data": {
                "schema": {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}
            },
        },
    }
}


class DealOptions(RulesQuery):
    """A subclass adds the other fields of its route's JSON body, under the same names."""

    layout: Layout | None = Field(None, description="How the deal file is laid out, where that is not plain.")
    players: PlayerCount | None = Field(None, description="How many play. A file that is one deck needs it.")
    seed: Seed | None = Field(None, description=ABOUT_SEED)


def _as_fields(options: Json, file: bytes | None) -> Json:
    """Give the JSON body that a deal file and the options of a query amount to."""
    rules = {name: options.pop(name) for name in RulesQuery.model_fields if name in options}
    # One word is for all seats.
    fields: Json = options | {
        "rules": {name: v[0] if isinstance(v, list) and len(v) == 1 else v for name, v in rules.items()}
    }
    if file is not None:
        layout, leftover = fields.pop("layout", None), Rules.of(fields["rules"]).leftover
        deal = read_deal(file, players=fields.get("players"), layout=layout, leftover=leftover)
        fields["hands"] = [[str(card) for card in hand] for hand in deal.hands]
        fields["players"] = list(deal.names) if deal.names else len(deal.hands)
    return fields


async def with_deal_file(request: Request, asked: Asked, options: DealOptions) -> Asked:
    """The JSON body as it is, or the one that the deal file and the query amount to."""
    body: Body = request.state.body
    given = options.model_dump(exclude_defaults=True)
    if given and body.fields:
        name = next(iter(given))
        message = f"The query parameter {name!r} goes with a deal file. With JSON, put it all in the body."
        raise BadInputError(message, "bad_input", ("query", name))
    if options.layout and not body.is_file:
        raise BadInputError(
            "There is a layout, but no deal file in the body.", "bad_input", ("query", "layout")
        )
    if not given and not body.is_file:
        return asked
    file = body.content if body.is_file else None
    try:
        return type(asked).model_validate(await run_in_threadpool(_as_fields, given, file))
    except ValidationError as error:
        raise RequestValidationError(
            [{**each, "loc": ("body", *each["loc"])} for each in error.errors()]
        ) from None
