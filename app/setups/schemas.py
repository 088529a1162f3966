"""What the service says about rules and deal files. The library has the models of a setup itself."""

from typing import Annotated

from pydantic import Field

from app.setups.formula_help import formula_help
from warroom.deals.files import Layout
from warroom.results.base import Output, sometimes
from warroom.results.setups import FullRules
from warroom.setup.options import Option
from warroom.setup.rules import PresetName


class ReadAs(Output):
    """How a deal file was read."""

    layout: Layout | None = Field(description="The file's layout, or null if it was empty.")
    notes: list[str] = Field(description="What else it may have meant, and how to ask for that.")


# It is not stored, and so is absent from all other replies.
ReadAsField = Annotated[ReadAs | None, sometimes("There only in the reply to a deal file.")]


class Preset(Output):
    """A named rule set."""

    name: PresetName = Field(description="What to give as `rules` or `preset`.")
    description: str = Field(description="A line about it.")
    rules: FullRules = Field(description="Its options.")


class OptionWord(Output):
    value: str = Field(description="What to give the option.")
    label: str = Field(description="What to call it in a form.")
    says: str = Field(description="How to tell it in a title, in place of the option's `says`. May be empty.")


class Recipe(Output):
    label: str = Field(description="The house rule, in plain words.")
    formula: str = Field(description="What to give the option.")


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
    recipes: list[Recipe] = Field(description="Formulas to offer. Empty if it takes none.")
    formula_help: str = Field(description="What a formula for it gives, and may use. Empty if it takes none.")
    per_seat: bool = Field(description="Whether it also takes a list, with one value for each seat.")
    common: bool = Field(description="Whether people often change it.")

    @classmethod
    def of(cls, option: Option) -> "RuleOption":
        minimum, maximum = option.bounds or (None, None)
        recipes = option.formula.recipes if option.formula else {}
        own = {
            name: getattr(option, name)
            for name in ("name", "label", "help", "says", "default", "per_seat", "common")
        }
        return cls(
            **own,
            minimum=minimum,
            maximum=maximum,
            words=[OptionWord(value=value, **word._asdict()) for value, word in option.words.items()],
            recipes=[Recipe(label=label, formula=text) for label, text in recipes.items()],
            formula_help=formula_help(option),
            example=option.free_form.example if option.free_form else None,
        )
