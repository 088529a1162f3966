"""A deal file with options in the query: the other way to send a setup."""

from typing import Annotated, Any, TypeVar

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from app.api.bodies import Body
from app.errors import BadInputError
from app.schemas import Json
from app.setups.schemas import ABOUT, FaceDown, MaxTurns, PlayerCount, Seed, SetupRequest
from app.setups.service import as_fields
from warroom.deals.files import Layout
from warroom.rules import Leftover, Pickup, PresetName, ShortHand, WarPlayers
from warroom.setup import MAX_PLAYERS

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


def _split_commas(values: Any) -> list[str]:
    return [part.strip() for value in values for part in value.split(",")]


class DealOptions(BaseModel):
    """A subclass adds the other fields of its route's JSON body, under the same names."""

    layout: Layout | None = Field(None, description="How the deal file is laid out, where that is not plain.")
    players: PlayerCount | None = Field(None, description="How many play. A file that is one deck needs it.")
    seed: Seed | None = Field(None, description=ABOUT["seed"])
    preset: PresetName | None = Field(None, description=ABOUT["preset"])
    face_down: FaceDown | None = Field(None, description=ABOUT["face_down"])
    short_hand: ShortHand | None = Field(None, description=ABOUT["short_hand"])
    pickup: Annotated[list[Pickup], BeforeValidator(_split_commas)] = Field(
        [], max_length=MAX_PLAYERS, description=ABOUT["pickup"]
    )
    war_players: WarPlayers | None = Field(None, description=ABOUT["war_players"])
    lowest_beats_highest: bool | None = Field(None, description=ABOUT["lowest_beats_highest"])
    leftover: Leftover | None = Field(None, description=ABOUT["leftover"])
    max_turns: MaxTurns | None = Field(None, description=ABOUT["max_turns"])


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
        return type(asked).model_validate(await run_in_threadpool(as_fields, given, file))
    except ValidationError as error:
        raise RequestValidationError(
            [{**each, "loc": ("body", *each["loc"])} for each in error.errors()]
        ) from None
