"""What all results share: described fields, and the way to and from the API's JSON."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import Field, dataclass, field, fields
from types import UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin, get_type_hints

from annotated_types import Len

Json = dict[str, Any]
Interval = Annotated[list[float], Len(2, 2)]


def about(description: str) -> Any:
    """Declare a field with its description."""
    return field(metadata={"description": description})


def if_sampled(description: str) -> Any:
    """Declare a field that an exact answer lacks. It is then None here, and left out of the JSON."""
    return field(default=None, metadata={"description": description, "optional": True})


def json_name(declared: Field[Any]) -> str:
    """Give a field's name in JSON. Only a Python keyword differs: `from_` is `from`."""
    return declared.name.rstrip("_")


@dataclass(frozen=True, kw_only=True)
class Result:
    @classmethod
    def from_json(cls, data: Mapping[str, Any], **ready: Any) -> Self:
        """Build the result from the API's JSON. `ready` has any fields that are objects already."""
        hints = _hints(cls)
        given = (each for each in fields(cls) if json_name(each) in data and each.name not in ready)
        return cls(**{each.name: _load(hints[each.name], data[json_name(each)]) for each in given}, **ready)

    def to_json(self) -> Json:
        """Give the result as the API shows it."""
        described = (each for each in fields(self) if "description" in each.metadata)
        return {
            json_name(each): _dump(value)
            for each in described
            if (value := getattr(self, each.name)) is not None or not each.metadata.get("optional")
        }


_hints: Callable[[type], Json] = functools.cache(get_type_hints)


def _load(hint: Any, value: Any) -> Any:
    origin = get_origin(hint)
    if value is None:
        return None
    if origin in (Union, UnionType):
        return _load(get_args(hint)[0], value)
    if origin is list:
        return [_load(get_args(hint)[0], item) for item in value]
    if origin is None and isinstance(hint, type) and issubclass(hint, Result):
        return hint.from_json(value)
    return tuple(value) if origin is tuple else value


def _dump(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_dump(item) for item in value]
    return value.to_json() if hasattr(value, "to_json") else value
