"""The bases of all schemas."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, ConfigDict, Discriminator, Tag, model_validator
from pydantic_core import PydanticCustomError

from app.errors import quoted, suggest

Json = dict[str, Any]


class Input(BaseModel):
    """What a client sends. Nothing is coerced (true is not 1), and no field is passed over."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def suggestions(cls) -> Iterable[str]:
        """What an unknown field may have been meant as."""
        return cls.model_fields

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_fields(cls, data: Any) -> Any:
        for name in data if isinstance(data, dict) else ():
            if name not in cls.model_fields:
                message = f"Unknown field {quoted(name)}. {suggest(name, cls.suggestions())}"
                raise PydanticCustomError("unknown_field", "{message}", {"field": name, "message": message})
        return data


class Output(BaseModel):
    """What the service answers. Every field is always there."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


NUMBER, TEXT, LIST, OBJECT = SHAPES = Tag("<number>"), Tag("<text>"), Tag("<list>"), Tag("<object>")


def by_shape(expected: str) -> Discriminator:
    """Picks the member of a union that is tagged with the input's shape, so that only its errors are told."""
    return Discriminator(
        _shape, custom_error_type="wrong_shape", custom_error_message=f"Input should be {expected}"
    )


def _shape(value: object) -> str | None:
    for types, shape in ((int | float, NUMBER), (str, TEXT), (list, LIST), (dict | BaseModel, OBJECT)):
        if isinstance(value, types):
            return shape.tag
    return None
