"""What is known about a rule option, and how a part of the library lists the rules that it supports.

The options themselves are in rules.py. The API's schemas and query parameters, the command line's flags,
the charts' titles and the page's form are all made from these declarations.
"""

import operator
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from types import GenericAlias
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, WithJsonSchema

from warroom.errors import Loc, SetupError, refusal, shown
from warroom.setup.formulas import CONSTANTS, FACTS, Formula, split_at_commas
from warroom.setup.notation import CardList
from warroom.setup.validation import LIST, NUMBER, TEXT, by_shape, check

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


class FormulaUse(NamedTuple):
    """How an option takes a formula."""

    facts: tuple[str, ...]  # the names that it may use
    recipes: Mapping[str, str]  # formulas to offer, by the house rule that each is
    may_be_tuple: bool = False


@dataclass(frozen=True, kw_only=True)
class Option:
    """A rule option. Its value is a number within `bounds`, one of `words`, a `free_form` or a formula.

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
    formula: FormulaUse | None = None
    per_seat: bool = False  # may also be a list, with one value for each seat
    in_every_title: bool = False  # the others are told only where they are not at their default
    common: bool = False  # a form shows it in front, and folds the others away
    aliases: tuple[str, ...] = ()  # what people write when they mean this option

    @property
    def is_switch(self) -> bool:
        return self.default is False

    @property
    def can_be_off(self) -> bool:
        return self.default is None

    @property
    def examples(self) -> list[str]:
        """Values that are spelt out freely, or formulas."""
        if self.formula:
            return list(self.formula.recipes.values())
        return [self.free_form.example] if self.free_form else []

    @cached_property
    def type(self) -> Any:
        """The type of its values, for Pydantic. What is spelt out freely is checked further by `read`."""
        shapes: dict[str, Any] = {}
        if self.bounds:
            shapes["a whole number"] = Annotated[int, Field(ge=self.bounds[0], le=self.bounds[1]), NUMBER]
        if self.free_form or self.formula:
            # Pydantic would report a fault for each side of this union, so only the schema has it.
            words = [{"type": "string", "enum": [*self.words]}] * bool(self.words)
            schema = {"anyOf": [*words, {"type": "string", "examples": self.examples}]}
            shapes["text"] = Annotated[str, WithJsonSchema(schema), TEXT]
        elif self.words:
            shapes["a word"] = Annotated[Literal[*self.words], TEXT]
        if self.per_seat:
            shapes["a list"] = Annotated[
                GenericAlias(list, shapes["text"]), Field(max_length=MAX_PLAYERS), LIST
            ]
        if self.free_form and self.free_form.takes_list:
            shapes["a list"] = CardList
        either = reduce(operator.or_, shapes.values()) if shapes else bool
        kind: Any = Annotated[either, by_shape(" or ".join(shapes))] if len(shapes) > 1 else either
        return kind | None if self.can_be_off else kind

    def read(self, given: object) -> Any:
        """Check a value of this option, and return it in its normal form."""
        value = check(given, self.type, loc := ("rules", self.name))
        if self.per_seat and isinstance(value, list):
            return tuple(self._read_one(each, (*loc, seat)) for seat, each in enumerate(value))
        return self._read_one(value, loc)

    def _read_one(self, value: Any, loc: Loc) -> Any:
        if not isinstance(value, str | list) or value in list(self.words):
            return value
        if self.free_form:
            return self.free_form.read(value)
        assert self.formula and isinstance(value, str)
        is_number = self.bounds and value.strip().isdecimal()
        if is_number or (self.words and value.isidentifier() and value not in (*FACTS, *CONSTANTS)):
            others = "a number without quotes, or a formula" if self.bounds else "a formula"
            raise refusal(
                loc, f"cannot be {shown(value)}. Choose from {', '.join(self.words)}, or give {others}."
            )
        return Formula.read(value, self.formula.facts, loc, may_be_tuple=self.formula.may_be_tuple)

    def from_text(self, text: str) -> Any:
        """Turn what was typed in a query or on a command line into the value that JSON would give."""
        if self.per_seat and len(each := split_at_commas(text)) > 1:
            return each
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
    """The rules that one part of the library can play by. An option that is left out must be its default.

    `values` has, for an option, the words and other values that are supported; `int` means any number.
    """

    name: str
    values: Mapping[str, Collection[object]]

    def lacks(self, rules: object) -> dict[str, object]:
        """Find the options that these rules set to an unsupported value, with those values."""
        lacking = {}
        for option, value in vars(rules).items():
            listed = self.values.get(option, [getattr(type(rules), option)])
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
