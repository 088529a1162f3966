from datetime import datetime
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import Field, WrapSerializer, WrapValidator

from app.jobs.tables import JobRow
from warroom.results.base import Output

JobStatus = Literal["queued", "running", "done", "cancelled", "failed"]

_Shape = TypeVar("_Shape")
# Described as its shape, but sent as it was stored. Models of a large result would hold up every request.
AsStored = Annotated[_Shape, WrapValidator(lambda value, _: value), WrapSerializer(lambda value, _: value)]


class Job(Output):
    """What jobs of all kinds show."""

    id: str = Field(description="Names the job in its routes.")
    status: JobStatus = Field(description="`queued`, `running`, then `done`, `cancelled` or `failed`.")
    error: str | None = Field(description="Why it failed, or why a guest's job was cancelled for them.")
    waiting_for: str | None = Field(description="What holds it up, such as a cluster with no worker.")
    eta_seconds: float | None = Field(description="The time still to go, where that can be told.")
    engine_version: int = Field(description="The version of the engine that runs it.")
    created_at: datetime = Field(description="When it was posted.")
    finished_at: datetime | None = Field(description="When it ended.")

    @classmethod
    def of(cls, row: JobRow, **own_fields: Any) -> Self:
        return cls(**{name: getattr(row, name) for name in Job.model_fields}, **own_fields)
