"""Checks of the values that callers give. They coerce nothing: True is not 1, and neither is "1"."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, TypeVar

from warroom.errors import Loc, SetupError, quoted, suggest

T = TypeVar("T", bound=str)

_NO_ALIASES: Mapping[str, str] = {}


def refusal(loc: Loc, complaint: str, code: str = "bad_input") -> SetupError:
    """Make an error whose message begins with the name of the field at `loc`."""
    name = next(part for part in reversed(loc) if isinstance(part, str))
    return SetupError(f"{name} {complaint}", code, loc)


def shown(value: object) -> str:
    """Write any value for a message, shortened if it is long."""
    if isinstance(value, str):
        return quoted(value)
    if value is None or isinstance(value, bool | float) or (isinstance(value, int) and abs(value) < 1e20):
        return repr(value)
    return f"of type {type(value).__name__}"


def whole_number(value: object, least: int, most: int, loc: Loc, code: str = "bad_input") -> int:
    """Check a whole number and its bounds. As in JSON, 1e6 is one."""
    if (isinstance(value, float) and value.is_integer()) or (
        isinstance(value, Integral) and not isinstance(value, bool)
    ):
        number = int(value)
    else:
        raise refusal(loc, f"should be a whole number, and this is {shown(value)}.", code)
    if not least <= number <= most:
        bound = f"least {least:,}" if number < least else f"most {most:,}"
        raise refusal(loc, f"should be at {bound}. It goes from {least:,} to {most:,}.", code)
    return number


def one_of(
    value: object,
    words: Collection[T],
    loc: Loc,
    code: str = "bad_input",
    aliases: Mapping[str, str] = _NO_ALIASES,
) -> T:
    """Check that a value is one of these words, and suggest the nearest if it is not."""
    for word in words:
        if isinstance(value, str) and value == word:
            return word
    raise refusal(loc, f"cannot be {shown(value)}. {suggest(str(value), words, aliases)}", code)


def as_list(value: object, loc: Loc, code: str = "bad_input") -> Sequence[Any]:
    """Check that a value is a list, a tuple, a range or a NumPy array. Text is not taken for a list."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, str | bytes) or not isinstance(value, Sequence):
        raise refusal(loc, f"should be a list, and this is {shown(value)}.", code)
    return value


def known_fields(
    value: object, known: Iterable[str], loc: Loc, aliases: Mapping[str, str] = _NO_ALIASES
) -> Mapping[str, Any]:
    """Check that a value is a dict with only these keys. Names with a dot in `known` are only suggested."""
    if not isinstance(value, Mapping):
        raise refusal(loc, f"should be a dict, and this is {shown(value)}.")
    names = list(known)
    for name in value:
        if name not in names or "." in name:
            message = f"Unknown field {shown(name)}. {suggest(str(name), names, aliases)}"
            raise SetupError(message, "unknown_field", (*loc, name))
    return value
