"""What an operator may set. Each field is read from the environment as WARROOM_<NAME>."""

import logging
import os
import re
from difflib import get_close_matches
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import Field, PositiveInt, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from warroom.setup.cards import MAX_CARDS
from warroom.setup.options import MAX_PLAYERS
from warroom.setup.requests import MAX_SEED

log = logging.getLogger(__name__)

Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Days = Annotated[float, Field(gt=0, le=36_500)]
# In the environment, with commas between them.
Names = Annotated[tuple[str, ...], NoDecode]
# The examples read WARROOM_URL, and Kubernetes adds names such as WARROOM_PORT for each of its services.
_NOT_A_SETTING = re.compile(r"WARROOM_(URL|(\w+_)?(SERVICE_HOST|PORT)(_\w+)?)")
_HOST = r"([a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:.]+\])"


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('warroom', appauthor=False) / 'warroom.db'}"


def _count_cores() -> int:
    from joblib import cpu_count  # slow to import, and needless where `threads` is set

    return int(cpu_count())


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WARROOM_", env_ignore_empty=True, frozen=True)

    database_url: str = Field(default_factory=_default_database_url, repr=False)
    threads: int = Field(default_factory=_count_cores, ge=1)
    lease_seconds: float = Field(default=5, ge=0.5, allow_inf_nan=False)
    dask_scheduler: str | None = None
    keep_days: Days | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    root_path: str = ""
    receive_seconds: Seconds = 10
    send_seconds: Seconds = 30

    api_key: SecretStr | None = None
    open: bool = False
    cors_origins: Names = ()
    allowed_hosts: Names = ()

    guests: bool | None = None
    guest_seconds: Seconds = 60
    guest_keep_days: Days = 7
    guest_records: PositiveInt = 20_000
    guest_bytes: PositiveInt = 2**30
    guest_requests_per_minute: PositiveInt = 18_000
    guest_streams: PositiveInt = 100
    room_idle_days: Days | None = None
    max_room_watchers: PositiveInt = 40

    max_players: int = Field(default=MAX_PLAYERS, ge=2, le=MAX_PLAYERS)
    max_cards: int = Field(default=MAX_CARDS, ge=2, le=MAX_CARDS)
    max_games: int = Field(default=10**10, ge=1, le=MAX_SEED)
    max_variants: PositiveInt = 128
    max_export_rows: PositiveInt = 10**8
    max_exports: PositiveInt = 16
    max_jobs: PositiveInt = 100
    max_analyses: PositiveInt = 1
    max_analysis_bytes: int = Field(default=2**31, ge=2**20)
    max_long_requests: PositiveInt = 16
    max_body_bytes: PositiveInt = 2**20

    @property
    def admits_guests(self) -> bool:
        """Unless the operator says, a key shuts other callers out, and without one they are guests."""
        return self.api_key is None if self.guests is None else self.guests

    @field_validator("dask_scheduler")
    @classmethod
    def _a_dask_address(cls, address: str | None) -> str | None:
        if address is not None and not re.fullmatch(rf"(tcp://|tls://)?{_HOST}:\d{{1,5}}", address.lower()):
            raise ValueError("it should be written like tcp://scheduler:8786 or tls://scheduler:8786")
        return address

    @field_validator("root_path")
    @classmethod
    def _a_path(cls, path: str) -> str:
        if not re.fullmatch(r"(/[\w.~-]+)*/?", path, re.ASCII):
            raise ValueError("it should be written like /war")
        return path

    @field_validator("api_key")
    @classmethod
    def _fit_for_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        if key is not None and not re.fullmatch("[!-~]+", key.get_secret_value()):
            raise ValueError("use ASCII letters, digits and signs, with no space or line break")
        return key

    @field_validator("guests")
    @classmethod
    def _not_when_open(cls, guests: bool | None, info: ValidationInfo) -> bool | None:
        if guests and info.data.get("open") and info.data.get("api_key") is None:
            raise ValueError("set WARROOM_API_KEY too, since WARROOM_OPEN lets every caller do everything")
        return guests

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _as_browsers_send_them(cls, given: str | tuple[str, ...]) -> list[str]:
        # Not `null`, which any page can pose as.
        origins = _names(given, rf"\*|[a-z][a-z0-9+.-]*://{_HOST}(:\d+)?", "https://example.org:8443")
        return [re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", origin) for origin in origins]

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _without_scheme_or_port(cls, given: str | tuple[str, ...]) -> list[str]:
        return _names(given, rf"\*|(\*\.)?{_HOST}", "example.org or *.example.org")


class StartError(Exception):
    """Something that the operator must put right."""


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (
            f"WARROOM_{str(each['loc'][0]).upper()}: {each['msg'].removeprefix('Value error, ')}."
            for each in error.errors()
        )
        raise StartError(" ".join(faults)) from None


def check_setting_names() -> None:
    """Refuse a variable that is nearly a setting, since a mistyped key or limit would protect nothing."""
    known = [name.upper() for name in Settings.model_fields]
    for variable, value in os.environ.items():
        # The prefix may be mistyped too.
        found = re.fullmatch(r"WAR+[_-]?R?O+M[_-]*(.+)", upper := variable.upper())
        if not found or not value or _NOT_A_SETTING.fullmatch(upper):
            continue
        if (name := found[1]) in known and upper == f"WARROOM_{name}":
            continue
        overlapping = [each for each in known if f"_{name}_" in f"_{each}_" or name.startswith(f"{each}_")]
        if meant := get_close_matches(name, known, cutoff=0.8) or overlapping:
            raise StartError(f"{variable} is not a setting. Did you mean WARROOM_{meant[0]}?")
        log.warning("%s is not a setting, and is ignored.", variable)


def _names(given: str | tuple[str, ...], pattern: str, example: str) -> list[str]:
    text = given if isinstance(given, str) else ",".join(given)
    names = [name.removesuffix("/") for name in text.lower().replace(",", " ").split()]
    for name in names:
        if not re.fullmatch(pattern, name):
            raise ValueError(f"{name!r} should be written like {example}, with commas between several")
    return names
