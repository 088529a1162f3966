"""One table holds the jobs of every kind."""

from datetime import datetime

from sqlalchemy import Index, Text, cast
from sqlalchemy.orm import Mapped, column_property, mapped_column

from app.access.storage import guest_index
from app.database import Base
from warroom.results.base import Json

UNFINISHED = ("queued", "running")


class JobRow(Base):
    __tablename__ = "jobs"
    __table_args__ = (Index(None, "kind", "id"), Index(None, "status", "kind", "id"), guest_index())

    id: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    status: Mapped[str]
    engine_version: Mapped[int]
    created_at: Mapped[datetime]
    finished_at: Mapped[datetime | None]

    # The address of the guest who made it, if one did, and the processor time that it has used for them.
    guest: Mapped[str | None]
    guest_seconds: Mapped[float | None]

    # Whoever knows the lease runs the job. Others may take it over after `lease_until`, by `Database.clock`.
    lease: Mapped[str | None]
    lease_until: Mapped[float | None]

    # In the kind's own unit of work, such as games.
    total: Mapped[int]
    completed: Mapped[int]
    seconds: Mapped[float]
    waiting_for: Mapped[str | None]
    error: Mapped[str | None]

    request: Mapped[Json]
    # Both cover exactly the work below `completed`: one as it is shown, the other to go on from.
    result: Mapped[Json | None] = mapped_column()
    checkpoint: Mapped[Json | None]
    result_text: Mapped[str | None] = column_property(cast(result, Text), deferred=True)

    @property
    def has_ended(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def speed(self) -> float | None:
        return self.completed / self.seconds if self.completed and self.seconds else None

    @property
    def eta_seconds(self) -> float | None:
        if self.status == "done":
            return 0
        if self.status != "running" or self.waiting_for or not self.speed:
            return None
        return round((self.total - self.completed) / self.speed, 3)
