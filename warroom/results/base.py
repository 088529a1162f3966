"""The base of every model that the library returns and the API serves."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

Json = dict[str, Any]
Interval = Annotated[list[float], Field(min_length=2, max_length=2)]


class Output(BaseModel):
    model_config = ConfigDict(
        json_schema_serialization_defaults_required=True,
        serialize_by_alias=True,
        validate_by_name=True,
        defer_build=True,
    )

    def to_json(self) -> Json:
        """Give it as the API shows it."""
        return self.model_dump(mode="json")


def sometimes(description: str) -> Any:
    """Declare a field that is None where it does not apply, and is then left out of the JSON."""
    return Field(default=None, description=description, exclude_if=lambda value: value is None)
