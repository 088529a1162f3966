"""What every service function works with."""

from dataclasses import dataclass

from app.access.shared_cores import SharedCores
from app.database import Database
from app.settings import Settings


@dataclass(frozen=True)
class Context:
    settings: Settings
    db: Database
    cores: SharedCores

    @classmethod
    def of(cls, settings: Settings) -> "Context":
        cores = SharedCores(settings.threads, max_long_requests=settings.max_long_requests)
        return cls(settings, Database(settings.database_url), cores)
