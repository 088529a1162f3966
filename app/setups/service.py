"""From a setup as it is asked for to the library's, within this service's limits."""

from app.schemas import Json
from app.settings import Settings
from app.setups.limits import check_limits
from app.setups.schemas import FullSetup, Preset, SetupRequest
from warroom import PRESETS, Setup
from warroom.arguments import setup_fields


def fields_of(request: SetupRequest) -> Json:
    """Give the library's arguments for a request's setup, with a seed drawn if it has none."""
    return setup_fields(None, request.model_dump(include=set(SetupRequest.model_fields), exclude_unset=True))


def read_setup(request: SetupRequest, settings: Settings) -> Setup:
    """Fill in all that was left out, and check the whole. Raises SetupError."""
    check_limits(setup := Setup(**fields_of(request)), settings)
    return setup


def resolve(request: SetupRequest, settings: Settings) -> FullSetup:
    """Read a setup, and give it as it is shown."""
    return FullSetup(**read_setup(request, settings).to_json())


def to_engine(setup: FullSetup) -> Setup:
    return Setup(**setup.model_dump())


def list_presets() -> list[Preset]:
    return [
        Preset.model_validate(
            {"name": name, "description": preset.description, "rules": preset.rules.to_json()}
        )
        for name, preset in PRESETS.items()
    ]
