from typing import Literal

from pydantic import BaseModel, Field

from warroom.setup import MAX_SEED

Format = Literal["csv", "ndjson", "parquet"]

MEDIA_TYPES: dict[Format, str] = {
    "csv": "text/csv",
    "ndjson": "application/x-ndjson",
    "parquet": "application/vnd.apache.parquet",
}


class ExportOptions(BaseModel):
    format: Format = Field("csv", description="The kind of file.")
    start: int = Field(0, ge=0, le=MAX_SEED, description="The index of the first game.")
    limit: int | None = Field(
        None,
        ge=1,
        le=MAX_SEED,
        description="The most rows. If left out, all games below `completed`. The limit is 10^8 by default.",
    )
