"""What is known about a rule option, and how a part of the library lists the rules that it supports.

The options themselves are in rules.py. The API's schemas and query parameters, the command line's flags,
the charts' titles and the page's form are all made from these declarations.
"""

import operator
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from warroom.errors import SetupError, shown
from warroom.setup.notation import CardList
from warroom.setup.validation import LIST, NUMBER, TEXT, by_shape, check, or_else

MAX_PLAYERS = 64


class Word(NamedTuple):
    """One of the words that an option can be set to."""

    label: str  # in a form
    says: str = ""  # in a title, in place of the option's `says`


class FreeForm(NamedTuple):
    """A value that users spell out themselves, such as a list of ranks."""

    read: Callable[[Any], Any]  # checks it, and returns it in its one normal form
    example: str
    takes_list: bool = False


@dataclass(frozen=True, kw_only=True)
class Option:
    """A rule option. Its value is a number within `bounds`, one of `words`, or a `free_form`.

    An option whose default is False is a switch, and one whose default is None can be turned off with None.
    """

    name: str = ""
    default: Any
    label: str  # in a form
    help: str
    # How a title tells the value: a template over the option names. If empty, titles leave the value out.
    says: str = ""
    bounds: tuple[int, int] | None = None
    words: Mapping[str, Word] = field(default_factory=dict)
    free_form: FreeForm | None = None
    per_seat: bool = False  # may also be a list, with one word for each seat
    in_every_title: bool = False  # the others are told only where they are not at their default
    common: bool = False  # a form shows it in front, and folds the others away
    aliases: tuple[str, ...] = ()  # what people write when they mean this option

    @property
    def is_switch(self) -> bool:
        return self.default is False

    @property
    def can_be_off(self) -> bool:
        return self.default is None

    @cached_property
    def type(self) -> Any:
        """The type of its values, for Pydantic. What is spelt out freely is checked further by `read`."""
        words: Any = Literal[*self.words] if self.words else None
        shapes: dict[str, Any] = {}
        if self.bounds:
            shapes["a whole number"] = Annotated[int, Field(ge=self.bounds[0], le=self.bounds[1]), NUMBER]
        if self.free_form:
            shapes["text"] = Annotated[str, Field(examples=[*self.words, self.free_form.example]), TEXT]
        elif self.words and self.bounds:
            advice = or_else(f"Give a whole number, or {' or '.join(self.words)}")
            shapes["a word"] = Annotated[words, advice, TEXT]
        elif self.words:
            shapes[f"a {self.name}"] = Annotated[words, TEXT]
        if self.per_seat:
            shapes["a list of them"] = Annotated[list[words], Field(max_length=MAX_PLAYERS), LIST]
        if self.free_form and self.free_form.takes_list:
            shapes["a list"] = CardList
        either = reduce(operator.or_, shapes.values()) if shapes else bool
        kind: Any = Annotated[either, by_shape(" or ".join(shapes))] if len(shapes) > 1 else either
        return kind | None if self.can_be_off else kind

    def read(self, given: object) -> Any:
        """Check a value of this option, and return it in its normal form."""
        value = check(given, self.type, ("rules", self.name))
        if self.free_form and value is not None and value not in list(self.words):
            return self.free_form.read(value)
        return tuple(value) if isinstance(value, list) else value

    def from_text(self, text: str) -> Any:
        """Turn what was typed in a query or on a command line into the value that JSON would give."""
        if self.per_seat and "," in text:
            return [word.strip() for word in text.split(",")]
        return number_from_text(text) if self.bounds else text


def number_from_text(text: str) -> float | str:
    """Read a number that was typed, where 1e6 is a whole one. Any other text is returned as it is."""
    try:
        number = float(text)
    except ValueError:
        return text
    return int(number) if number.is_integer() else number


# In a `Support`: every value of the option, now and in future. It is for what is settled before play begins.
ANY = (object,)


@dataclass(frozen=True)
class Support:
    """The rules that one part of the library can play by. Whatever is not listed, it cannot.

    `values` has, for each option, the words and other values that are supported; `int` means any number.
    """

    name: str
    values: Mapping[str, Collection[object]]

    def lacks(self, rules: object) -> dict[str, object]:
        """Find the options that these rules set to an unsupported value, with those values."""
        lacking = {}
        for option, value in vars(rules).items():
            listed = self.values.get(option, ())
            types = tuple(each for each in listed if isinstance(each, type))
            for each in value if isinstance(value, tuple) else (value,):
                if each not in listed and not isinstance(each, types):
                    lacking[option] = each
        return lacking

    def check(self, rules: object, advice: str = "") -> None:
        """Refuse, by name, the first option whose value is not supported."""
        for option, value in self.lacks(rules).items():
            message = f"{self.name} cannot follow the rule {option} = {shown(value)}. {advice}".strip()
            raise SetupError(message, "unsupported_rule", ("rules", option))
