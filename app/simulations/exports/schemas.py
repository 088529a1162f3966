from pydantic import BaseModel, Field

from warroom.batch.search import ALL_COLUMNS
from warroom.results.simulations import FileFormat
from warroom.setup.requests import MAX_SEED

MEDIA_TYPES: dict[FileFormat, str] = {
    "csv": "text/csv",
    "ndjson": "application/x-ndjson",
    "parquet": "application/vnd.apache.parquet",
}


class ExportOptions(BaseModel):
    format: FileFormat = Field("csv", description="The kind of file.")
    start: int = Field(0, ge=0, le=MAX_SEED, description="The index of the first game.")
    limit: int | None = Field(
        None,
        ge=1,
        le=MAX_SEED,
        description="The most rows. If left out, all games below `completed`, or 10,000 with `sort`. "
        "The limit is 10^8 by default, and 10,000 with `sort`.",
    )
    where: str | None = Field(
        None,
        description="Keeps the rows that meet every condition, such as `deepest_war>=3,winner=2`. "
        "A condition has `=`, `!=`, `<`, `<=`, `>` or `>=`, and any column but `deal`.",
    )
    sort: str | None = Field(
        None,
        description="Orders the rows by a column, such as `-turns` for the longest first. Ties go by index.",
    )
    columns: str | None = Field(
        None, description=f"The columns, with commas between them, from: {', '.join(ALL_COLUMNS)}."
    )
