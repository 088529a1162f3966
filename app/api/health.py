"""Whether the service can do its work."""

from typing import Literal

from pydantic import Field
from sqlalchemy import text

from app.api.dependencies import ContextDep
from app.api.routing import make_router
from warroom import ENGINE_VERSION
from warroom.results.base import Output

router = make_router("", tag="Service")


class Health(Output):
    status: Literal["ok"] = Field(default="ok", description="Anything else is a 503.")
    engine_version: int = Field(
        default=ENGINE_VERSION, description="The version of the engine that runs here."
    )


@router.get("/healthz")
def check_health(context: ContextDep) -> Health:
    """Answers 200 if the service is up and can read its database."""
    with context.db.read() as session:
        session.execute(text("SELECT version_num FROM alembic_version")).all()
    return Health()
