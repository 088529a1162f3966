"""Reads and writes JSON columns. Large values go in pieces, since one long C call would hold the GIL."""

import json
from typing import Any

from pydantic_core import from_json, to_json

LARGE_CHARACTERS = 2**18
LONG_LIST = 8


class JsonText(str):
    """JSON that is serialized already, so that the work is done outside the transaction."""

    @classmethod
    def of(cls, value: Any) -> "JsonText":
        """Write a value as JSON, piece by piece.

        A large value is an object with long lists in it, such as a comparison's variants.
        """
        if not isinstance(value, dict):
            return cls(dump(value))
        return cls(
            "{" + ",".join(f"{dump(str(name))}:{_by_item(part)}" for name, part in value.items()) + "}"
        )


def _by_item(value: Any) -> str:
    is_long = isinstance(value, list) and len(value) > LONG_LIST and isinstance(value[0], dict)
    return "[" + ",".join(dump(item) for item in value) + "]" if is_long else dump(value)


def dump(value: Any) -> str:
    if isinstance(value, JsonText):
        return str(value)
    # As ASCII, JSON fits a database of any encoding.
    return to_json(value, ensure_ascii=True, inf_nan_mode="null").decode()


def load(text: str | bytes) -> Any:
    if len(text) < LARGE_CHARACTERS:
        return from_json(text)
    # Each call of the hook lets other threads run.
    return json.loads(text, object_hook=lambda found: found)
