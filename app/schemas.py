"""The bases of all schemas."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    Tag,
    WrapSerializer,
    WrapValidator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from app.errors import quoted, suggest
from warroom import errors
from warroom.setup.rules import ALIASES, PRESETS

# Pydantic's errors in the words of JSON, by type.
_WORDING = {
    "missing": "is required",
    "int_type": "should be a whole number",
    "int_parsing": "should be a whole number",
    "int_parsing_size": "is too large",
    "float_type": "should be a number",
    "float_parsing": "should be a number",
    "bool_type": "should be true or false",
    "bool_parsing": "should be true or false",
    "string_type": "should be text",
    "list_type": "should be a list",
    "model_type": "should be an object",
    "model_attributes_type": "should be an object",
    "greater_than": "should be more than {gt:,}",
    "greater_than_equal": "should be at least {ge:,}",
    "less_than_equal": "should be at most {le:,}",
    "too_short": "should have at least {min_length:,} entries",
    "too_long": "should have at most {max_length:,} entries",
    "string_too_short": "should not be empty",
    "string_too_long": "should have at most {max_length:,} characters",
    "string_pattern_mismatch": "is not in the form that the service gives",
}


class Input(BaseModel):
    """What a client sends. Nothing is coerced (true is not 1), and no field is passed over."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def suggestions(cls) -> Iterable[str]:
        """What an unknown field may have been meant as."""
        return cls.names()

    @classmethod
    @functools.cache
    def names(cls) -> tuple[str, ...]:
        return tuple(field.alias or name for name, field in cls.model_fields.items())

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_fields(cls, data: Any) -> Any:
        for name in data if isinstance(data, dict) else ():
            if name not in cls.names():
                message = f"Unknown field {quoted(name)}. {suggest(name, cls.suggestions())}"
                raise PydanticCustomError("unknown_field", "{message}", {"field": name, "message": message})
        return data


_Shape = TypeVar("_Shape")
# Described as its shape, but sent as it was stored. Models of a large result would hold up every request.
AsStored = Annotated[_Shape, WrapValidator(lambda value, _: value), WrapSerializer(lambda value, _: value)]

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


def suggest_value(word: str, choices: list[str]) -> str:
    """Offer the nearest choice. Someone who gives a rule's value as a preset is pointed to that rule."""
    return errors.suggest(word, choices, ALIASES if choices == list(PRESETS) else {})


def complain(error: Mapping[str, Any], *, about: str) -> str:
    """One of Pydantic's errors, as a sentence about the input of that name."""
    kind, context, given = error["type"], error.get("ctx", {}), error.get("input")
    if kind == "literal_error" and isinstance(given, str):
        choices = re.findall("'(.*?)'", context["expected"])
        advice = "Give a number, or 'all'." if choices == ["all"] else suggest_value(given, choices)
        return f"{about} cannot be {quoted(given)}. {advice}"
    if kind in _WORDING:
        return f"{about} {_WORDING[kind].format_map(context)}."
    return f"{about} {error['msg'].removeprefix('Input ').removeprefix('Value error, ')}."
