"""The parts of the service that all requests and jobs share."""

from dataclasses import dataclass

from app.access.cores import Cores
from app.access.limits import Limits
from app.database import Database
from app.notifier import Notifier
from app.settings import Settings


@dataclass(frozen=True)
class Context:
    settings: Settings
    db: Database
    cores: Cores
    limits: Limits
    notifier: Notifier

    @classmethod
    def of(cls, settings: Settings) -> "Context":
        cores = Cores(settings.threads, max_long_requests=settings.max_long_requests)
        return cls(settings, Database(settings.database_url), cores, Limits(settings), Notifier())
