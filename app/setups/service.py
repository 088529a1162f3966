"""From a setup as it is asked for to the library's, within this service's limits."""

from functools import lru_cache

from pydantic_core import from_json, to_json

from app.settings import Settings
from app.setups.limits import check_limits
from app.setups.schemas import Preset, SetupRequest
from warroom import PRESETS, Setup
from warroom.arguments import setup_fields
from warroom.results.base import Json


def fields_of(request: SetupRequest) -> Json:
    """Give the library's arguments for a request's setup, with a seed drawn if it has none."""
    return setup_fields(None, request.model_dump(include=set(SetupRequest.model_fields), exclude_unset=True))


def read_setup(request: SetupRequest, settings: Settings) -> Setup:
    """Fill in all that was left out, and check the whole. Raises SetupError."""
    check_limits(setup := load_setup(fields_of(request)), settings)
    return setup


def load_setup(fields: Json) -> Setup:
    """Give `Setup(**fields)`. Most requests bring a setup that, but for its seed, was read a moment ago."""
    return _unseeded(to_json(fields | {"seed": 0})).with_seed(fields["seed"])


# The largest setup takes about a megabyte.
@lru_cache(maxsize=32)
def _unseeded(fields: bytes) -> Setup:
    return Setup(**from_json(fields))


def list_presets() -> list[Preset]:
    return [
        Preset.model_validate(
            {"name": name, "description": preset.description, "rules": preset.rules.to_json()}
        )
        for name, preset in PRESETS.items()
    ]
