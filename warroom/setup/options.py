"""What is known about a rule option, and how a part of the library lists the rules that it supports.

The options themselves are in rules.py. The API's schemas and query parameters, the command line's flags,
the charts' titles and the page's form are all made from these declarations.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from warroom.errors import SetupError
from warroom.setup.checks import as_list, one_of, refusal, shown, whole_number


class Word(NamedTuple):
    """One of the words that an option can be set to."""

    label: str  # in a form
    says: str = ""  # in a title, in place of the option's `says`


class FreeForm(NamedTuple):
    """A value that users spell out themselves, such as a list of ranks."""

    read: Callable[[object], Any]  # checks it, and returns it in its one normal form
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

    def read(self, value: object) -> Any:
        """Check a value of this option, and return it in its normal form."""
        loc, code = ("rules", self.name), "bad_rules"
        if value is None and self.can_be_off:
            return None
        if self.is_switch:
            if type(value).__name__ not in ("bool", "bool_"):  # NumPy's too
                raise refusal(loc, f"should be true or false, and this is {shown(value)}.", code)
            return bool(value)
        if isinstance(value, str) and value in self.words:
            return str(value)
        if self.free_form:
            return self.free_form.read(value)
        if self.bounds and isinstance(value, str) and self.words:
            raise refusal(
                loc, f"cannot be {shown(value)}. Give a number, or {' or '.join(self.words)}.", code
            )
        if self.bounds:
            return whole_number(value, *self.bounds, loc, code)
        if self.per_seat and not isinstance(value, str):
            words = as_list(value, loc, code)
            return tuple(one_of(word, self.words, (*loc, seat), code) for seat, word in enumerate(words))
        return one_of(value, self.words, loc, code)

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
