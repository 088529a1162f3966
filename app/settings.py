"""What an operator may set. Each field is read from the environment as WARROOM_<NAME>."""

import os

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from app.engine.cards import MAX_CARDS
from app.engine.setup import MAX_PLAYERS, MAX_SEED


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('warroom', appauthor=False) / 'warroom.db'}"


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WARROOM_", env_ignore_empty=True, frozen=True)

    database_url: str = Field(default_factory=_default_database_url, repr=False)
    threads: int = Field(default_factory=usable_cores, ge=1)
    lease_seconds: float = Field(default=5, ge=0.5, allow_inf_nan=False)

    max_players: int = Field(default=MAX_PLAYERS, ge=2, le=MAX_PLAYERS)
    max_cards: int = Field(default=MAX_CARDS, ge=2, le=MAX_CARDS)
    max_games: int = Field(default=10**10, ge=1, le=MAX_SEED)
    max_jobs: int = Field(default=100, ge=1)
    max_long_requests: int = Field(default=16, ge=1)
    max_body_bytes: int = Field(default=2**20, ge=1)
