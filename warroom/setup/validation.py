"""Checks input with Pydantic, and words its errors. The API and the library both do it here."""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    TypeAdapter,
    ValidationError,
    WrapValidator,
    model_validator,
)

from warroom.errors import Loc, SetupError, quoted, shown, suggest

_Word = TypeVar("_Word", bound=str)

MAX_FAULTS = 10
# A longer list is refused by its type, without being copied. No field takes nearly so many entries.
_LONGEST_LIST = 1 << 22

# Pydantic's errors in the words of JSON, by type.
_WORDING = {
    "missing": "is required",
    "int_type": "should be a whole number, and this is {given}",
    "int_parsing": "should be a whole number, and this is {given}",
    "int_parsing_size": "is too large",
    "float_type": "should be a number, and this is {given}",
    "float_parsing": "should be a number, and this is {given}",
    "bool_type": "should be true or false, and this is {given}",
    "bool_parsing": "should be true or false, and this is {given}",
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

NUMBER, TEXT, LIST, OBJECT = _SHAPES = Tag("<number>"), Tag("<text>"), Tag("<list>"), Tag("<object>")


class Input(BaseModel):
    """What a caller gives. Nothing is coerced (true is not 1), and no field is passed over."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False, defer_build=True)
    # Words that are no field, each with the field that someone who writes it is looking for.
    aliases: ClassVar[Mapping[str, str]] = {}

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Self:
        """Check Python's values as their JSON would be checked. Raises SetupError."""
        with refusing():
            return cls.model_validate(as_input(given))

    @classmethod
    def suggestions(cls) -> Iterable[str]:
        """List what an unknown field may have been meant as."""
        return cls.names()

    @classmethod
    @functools.cache
    def names(cls) -> tuple[str, ...]:
        return tuple(field.alias or name for name, field in cls.model_fields.items())

    @classmethod
    def refuse_unknown(cls, given: Iterable[object], also: Sequence[str] = ()) -> None:
        """Refuse the first name that is neither a field nor one of `also`."""
        for name in map(str, given):
            if name not in cls.names() and name not in also:
                advice = suggest(name, [*cls.suggestions(), *also], cls.aliases)
                raise SetupError(f"Unknown field {quoted(name)}. {advice}", "unknown_field", (name,))

    @model_validator(mode="before")
    @classmethod
    def _only_known_fields(cls, data: Any) -> Any:
        cls.refuse_unknown(data if isinstance(data, dict) else ())
        return data


def by_shape(expected: str) -> Discriminator:
    """Pick the member of a union that is tagged with the input's shape, so that only its errors are shown."""
    return Discriminator(
        _shape, custom_error_type="wrong_shape", custom_error_message=f"Input should be {expected}"
    )


def _shape(value: object) -> str | None:
    for types, shape in ((int | float, NUMBER), (str, TEXT), (list, LIST), (dict | BaseModel, OBJECT)):
        if isinstance(value, types):
            return shape.tag
    return None


def or_else(advice: str) -> WrapValidator:
    """Give this advice about a wrong word, in place of the list of words."""

    def validate(word: str, handler: Any) -> Any:
        try:
            return handler(word)
        except ValidationError:
            raise ValueError(f"cannot be {shown(word)}. {advice}") from None

    return WrapValidator(validate)


def as_input(value: Any) -> Any:
    """Turn a Python value into what JSON would give: a tuple or an array into a list, and 1e6 into an int."""
    if value is None or type(value) in (int, str):
        return value
    if hasattr(value, "to_input"):
        value = value.to_input()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: as_input(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple | range) and len(value) <= _LONGEST_LIST:
        return [as_input(inner) for inner in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def check(value: object, kind: Any, loc: Loc) -> Any:
    """Check one value against a type, as `Input.read` would. `loc` names it in the error."""
    with refusing(loc):
        return _adapter(kind).validate_python(as_input(value), strict=True)


@functools.cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def whole_number(value: object, least: int, most: int, loc: Loc) -> int:
    if type(value) is int and least <= value <= most:
        return value
    with refusing(loc):
        bounded: TypeAdapter[int] = TypeAdapter(Annotated[int, Field(ge=least, le=most)])
        return bounded.validate_python(as_input(value), strict=True)


def one_of(value: object, words: Iterable[_Word], loc: Loc) -> _Word:
    word: _Word = check(value, Literal[*words], loc)
    return word


@contextmanager
def refusing(loc: Loc = ()) -> Iterator[None]:
    """Turn Pydantic's error into a SetupError, which has the code and the place of the first fault."""
    try:
        yield
    except ValidationError as error:
        faults = [fault(each, (*loc, *each["loc"])) for each in error.errors()[:MAX_FAULTS]]
        raise SetupError(" ".join(map(str, faults)), faults[0].code, faults[0].loc) from None


def fault(error: Mapping[str, Any], place: Loc) -> SetupError:
    """Word one of Pydantic's errors, which is about the input at `place`."""
    loc = tuple(part for part in place if part not in [shape.tag for shape in _SHAPES])
    kind, context, given = error["type"], error.get("ctx", {}), shown(error.get("input"))
    if isinstance(own := context.get("error"), SetupError):
        # A validator's own error may begin its `loc` with the field that it validates.
        return SetupError(str(own), own.code, loc + own.loc[own.loc[:1] == loc[-1:] :])
    if kind == "literal_error":
        choices = re.findall("'(.*?)'", context["expected"])
        complaint = f"cannot be {given}. Choose from {', '.join(choices)}"
    elif kind == "too_short" and context["min_length"] == 1:
        complaint = "should not be empty"
    elif kind in _WORDING:
        complaint = _WORDING[kind].format(**context, given=given)
    else:
        complaint = error["msg"].removeprefix("Input ").removeprefix("Value error, ")
    return SetupError(f"{_spell(loc)} {complaint}.", "bad_input", loc)


def _spell(loc: Loc) -> str:
    """Write a place as a path, such as hands[0].size. A part of the rules or the deck goes by its name."""
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in loc)
    return re.sub(r"^\.((rules|deck)\.)?", "", path) or "The input"
