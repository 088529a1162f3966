from pydantic import Field

from app.jobs.schemas import Job
from app.setups.schemas import ReadAsField
from warroom.results.analyses import AnalysisResult
from warroom.results.setups import FullSetup


class Analysis(Job):
    """The Markov chain of a setup, solved."""

    progress: float = Field(description="Roughly what share of the work is done, from 0 to 1.")
    setup: FullSetup = Field(description="The setup in full. Its `seed` and `max_turns` play no part.")
    result: AnalysisResult | None = Field(description="Null until it is done.")
    read_as: ReadAsField = None
