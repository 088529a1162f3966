"""The schemas of a rule set, made from the library's declaration of each option."""

import functools
import operator
from types import GenericAlias
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, create_model

from app.errors import quoted
from app.schemas import LIST, NUMBER, TEXT, Input, by_shape
from warroom.results.base import Json, Output
from warroom.setup.cards import MAX_CARDS
from warroom.setup.model import MAX_PLAYERS
from warroom.setup.options import Option
from warroom.setup.rules import OPTIONS, PresetName

ABOUT_PRESET = "The rule set that the other options lie over. The default is `classic`."

Card = Annotated[Annotated[str, TEXT] | Annotated[int, NUMBER], by_shape('a card, such as "KS" or 9')]
CardList = Annotated[list[Card], Field(max_length=MAX_CARDS), LIST]


def _words(option: Option) -> Any:
    return Literal[*option.words]


def _asked(option: Option) -> Any:
    """Give the type of an option in a request. What is spelt out freely, the library goes on to check."""
    shapes: dict[str, Any] = {}
    if option.bounds:
        shapes["a whole number"] = Annotated[int, Field(ge=option.bounds[0], le=option.bounds[1]), NUMBER]
    if option.free_form:
        examples = [*option.words, option.free_form.example]
        shapes["text"] = Annotated[str, Field(examples=examples), TEXT]
    elif option.words and option.bounds:
        shapes["a word"] = Annotated[
            _words(option), BeforeValidator(functools.partial(_no_number, option)), TEXT
        ]
    elif option.words:
        shapes[f"a {option.name}"] = Annotated[_words(option), TEXT]
    if option.per_seat:
        shapes["a list of them"] = Annotated[
            GenericAlias(list, _words(option)), Field(max_length=MAX_PLAYERS), LIST
        ]
    if option.free_form and option.free_form.takes_list:
        shapes["a list"] = CardList
    either = functools.reduce(operator.or_, shapes.values()) if shapes else bool
    return Annotated[either, by_shape(" or ".join(shapes))] if len(shapes) > 1 else either


def _no_number(option: Option, word: str) -> str:
    if word not in option.words:
        raise ValueError(
            f"should be a whole number, or {' or '.join(option.words)}, and this is {quoted(word)}"
        )
    return word


def _shown(option: Option) -> Any:
    """Give the type of an option in a reply."""
    shapes: list[Any] = [bool] * option.is_switch + [int] * bool(option.bounds)
    if option.words:
        shapes += [_words(option), *[GenericAlias(list, _words(option))] * option.per_seat]
    if option.free_form:
        shapes += [list[str] if option.free_form.takes_list else str]
    return functools.reduce(operator.or_, shapes + [None] * option.can_be_off)


def _in_query(option: Option) -> tuple[Any, Any]:
    """Give the type and the field of an option as a query parameter."""
    if option.per_seat:
        words: Any = Annotated[GenericAlias(list, _words(option)), BeforeValidator(_split_commas)]
        return words, Field([], max_length=MAX_PLAYERS, description=option.help)
    asked: Any = str if option.free_form else _asked(option)
    return Annotated[asked | None, BeforeValidator(option.from_text)], Field(None, description=option.help)


def _split_commas(values: Any) -> list[str]:
    return [part.strip() for value in values for part in value.split(",")]


def _fields(make: Any) -> Json:
    return {name: make(option) for name, option in OPTIONS.items()}


_PRESET = (PresetName | None, Field(default=None, description=ABOUT_PRESET))

if TYPE_CHECKING:  # a type checker cannot see fields that are made at run time

    class RulesRequest(Input): ...

    class FullRules(Output): ...

    class RulesQuery(BaseModel): ...

else:
    RulesRequest = create_model(
        "RulesRequest",
        __base__=Input,
        __doc__="House rules. An option that is left out is as in the preset.",
        preset=_PRESET,
        **_fields(lambda option: (_asked(option) | None, Field(default=None, description=option.help))),
    )
    # A stored setup may be older than an option, and then has its default.
    FullRules = create_model(
        "FullRules",
        __base__=Output,
        __doc__="A rule set, with nothing left to a preset.",
        **_fields(lambda option: (_shown(option), Field(default=option.default, description=option.help))),
    )
    RulesQuery = create_model("RulesQuery", preset=_PRESET, **_fields(_in_query))


class OptionWord(Output):
    value: str = Field(description="What to give the option.")
    label: str = Field(description="What to call it in a form.")
    says: str = Field(description="How to tell it in a title, in place of the option's `says`. May be empty.")


class RuleOption(Output):
    """A rule option, with all that a form needs to offer it."""

    name: str = Field(description="Its name in `rules`.")
    label: str = Field(description="What to call it in a form.")
    help: str = Field(description="What it does.")
    says: str = Field(
        description="How to tell its value in a title, with `{names}` for options. May be empty."
    )
    default: bool | int | str | None = Field(description="False for a switch, and null if it can be off.")
    minimum: int | None = Field(description="The least number that it takes, if it takes numbers.")
    maximum: int | None = Field(description="The greatest.")
    words: list[OptionWord] = Field(description="The words that it takes.")
    example: str | None = Field(description="An example, if it takes text that the user spells out.")
    per_seat: bool = Field(description="Whether it also takes a list, with one word for each seat.")
    common: bool = Field(description="Whether people often change it.")

    @classmethod
    def of(cls, option: Option) -> "RuleOption":
        minimum, maximum = option.bounds or (None, None)
        own = {
            name: getattr(option, name)
            for name in ("name", "label", "help", "says", "default", "per_seat", "common")
        }
        return cls(
            **own,
            minimum=minimum,
            maximum=maximum,
            words=[OptionWord(value=value, **word._asdict()) for value, word in option.words.items()],
            example=option.free_form.example if option.free_form else None,
        )
