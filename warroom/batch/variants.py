"""The variants of a comparison: listed one by one, or made by sweeping one setting."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from warroom.arguments import nested_fields
from warroom.batch.indexed import count_games
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.errors import Loc, SetupError, quoted
from warroom.setup.checks import as_list, known_fields, one_of, refusal, whole_number
from warroom.setup.hands import show_deck
from warroom.setup.model import MAX_NAME, MAX_SEED, Setup, read_name
from warroom.setup.rules import ALIASES, OPTIONS, Rules

MAX_VARIANTS = 128
VARIANT_FIELDS = ("name", "players", "deck", "rules", "hands")
SWEEPABLE = ("players", *(path for path in nested_fields() if path != "deck.cards"))


class Sweep(NamedTuple):
    """One setting, by its path, and the value that it has in each variant."""

    of: str
    values: list[Any]


class Variants(NamedTuple):
    """A comparison, checked and with nothing left out."""

    base: Setup
    setups: dict[str, Setup]  # by name
    sweep: Sweep | None
    games: int  # that each variant plays
    exhaustive: bool


def read_variants(
    fields: Mapping[str, Any],
    variants: Sequence[Mapping[str, Any]] | None,
    sweep: Mapping[str, Any] | None,
    games: int | Literal["all"],
    *,
    max_variants: int = MAX_VARIANTS,
    max_games: int = MAX_SEED,
    check: Callable[[Setup], None] = lambda setup: None,
    pause: Pause = never_pause,
) -> Variants:
    """Lay each variant over the base, which is `Setup(**fields)`. `check` may refuse a setup."""
    if (variants is None) == (sweep is None):
        raise refusal(("variants",), "or sweep is needed, and not both.")
    check(base := Setup(**fields))
    swept = None if sweep is None else _read_sweep(sweep, base, max_variants)
    listed = list(_swept_variants(swept, base)) if swept else as_list(variants, ("variants",))
    _check_count(len(listed), max_variants, ("variants",))

    total = 0 if games == "all" else count_games(games, base, max_games)
    setups: dict[str, Setup] = {}
    for place, variant in enumerate(listed):
        pause()
        loc: Loc = ("sweep", "values", place) if swept else ("variants", place)
        known_fields(variant, [*nested_fields(), *VARIANT_FIELDS], loc, ALIASES)
        if (name := read_name(variant.get("name"), (*loc, "name"))) in setups:
            message = f"Two variants are named {quoted(name)}. Give each a name of its own."
            raise SetupError(message, "bad_input", (*loc, "name"))
        own = {field: value for field in VARIANT_FIELDS[1:] if (value := variant.get(field)) is not None}
        with _blaming(name, loc, () if swept else own):
            rules = Rules.of(own.get("rules"), base.rules)
            check(setup := Setup(**{**fields, **own, "rules": rules}))
            total = _same_count(count_games(games, setup, max_games, pause=pause), total)
        setups[name] = setup
    return Variants(base, setups, swept and _as_played(swept, setups), total, games == "all")


def _check_count(count: int, most: int, loc: Loc) -> None:
    if not count:
        raise refusal(loc, "should have at least one entry.")
    if count > most:
        raise SetupError(
            f"There are {count:,} variants, and the limit is {most:,}.", "too_many_variants", loc
        )


def _read_sweep(given: object, base: Setup, most: int) -> Sweep:
    sweep = known_fields(given, Sweep._fields, ("sweep",))
    of, values, loc = (
        one_of(sweep.get("of"), SWEEPABLE, ("sweep", "of")),
        sweep.get("values"),
        ("sweep", "values"),
    )
    if of.startswith("deck.") and not base.stock:
        raise refusal(("sweep", "of"), "cannot be a part of the deck, since every hand is given in full.")
    if isinstance(values, Mapping):
        ends = {"step": 1} | dict(known_fields(values, ("from", "to", "step"), loc))
        first = whole_number(ends.get("from"), 0, MAX_SEED, (*loc, "from"))
        last = whole_number(ends.get("to"), first, MAX_SEED, (*loc, "to"))
        values = range(first, last + 1, whole_number(ends["step"], 1, MAX_SEED, (*loc, "step")))
    values = as_list(values, loc)
    _check_count(len(values), most, loc)
    return Sweep(of, list(values))


def _swept_variants(sweep: Sweep, base: Setup) -> Iterator[dict[str, Any]]:
    field, _, part = sweep.of.partition(".")
    for place, value in enumerate(sweep.values):
        loc = ("sweep", "values", place)
        if value in sweep.values[:place]:
            raise refusal(loc, "has the same value twice.")
        if value is None and not (part in OPTIONS and OPTIONS[part].can_be_off):
            raise refusal(loc, f"cannot have null, since {part or field} cannot be turned off.")
        name = f"{part or field} {_spelt(value)}"
        name = name if len(name) <= MAX_NAME and name.isprintable() else f"{part} no. {place + 1}"
        around = show_deck(base.deck) if field == "deck" else {}
        yield {"name": name, field: around | {part: value} if part else value}


def _spelt(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "on" if value else "off"
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _as_played(sweep: Sweep, setups: dict[str, Setup]) -> Sweep:
    """Give the sweep with its values in their normal form, as the setups show them."""
    field, _, part = sweep.of.partition(".")
    if part == "preset":
        return sweep
    shown = (setup.to_json()[field] for setup in setups.values())
    return Sweep(sweep.of, [value[part] if part else value for value in shown])


def _same_count(games: int, earlier: int) -> int:
    if earlier and games != earlier:
        raise SetupError(
            f"It has {games:,} distinct deals, and the first has {earlier:,}. To compare every deal, all "
            "must have as many. Give a number of games, or simulate each alone.",
            "unequal_deals",
        )
    return games


@contextmanager
def _blaming(name: str, loc: Loc, own: Collection[str]) -> Iterator[None]:
    """Point an error at the variant's own field, or at the whole variant if the field is the base's."""
    try:
        yield
    except SetupError as error:
        inner = error.loc if error.loc and error.loc[0] in own else ()
        raise SetupError(f"Variant {quoted(name)}: {error}", error.code, (*loc, *inner)) from None
