from pydantic import Field

from app.jobs.schemas import AsStored
from app.simulations.schemas import SimulationJob
from warroom.results.comparisons import ComparisonResult, FullSweep
from warroom.results.setups import Variant


class Comparison(SimulationJob):
    """Variants of one setup, and how they differ. `games` and `completed` are those of each variant."""

    variants: list[Variant] = Field(description="Posted back with `setup`, they give the same again.")
    sweep: FullSweep | None = Field(default=None, description="The sweep that made the variants, if one did.")
    result: AsStored[ComparisonResult | None] = Field(
        description="The result so far, or null before any game is in."
    )
