"""The variants of a comparison: listed one by one, or made by sweeping one setting."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from warroom.batch.sequence import count_games
from warroom.engine.jit.pausing import Pause, never_pause
from warroom.errors import Loc, SetupError, quoted, refusal
from warroom.results.comparisons import FullSweep
from warroom.setup.model import Setup
from warroom.setup.requests import (
    MAX_NAME,
    MAX_SEED,
    MAX_VARIANTS,
    ComparisonRequest,
    SweepRange,
    SweepRequest,
    check_variant_count,
)
from warroom.setup.rules import OPTIONS, Rules


class Variants(NamedTuple):
    """A comparison, checked and with nothing left out."""

    base: Setup
    setups: dict[str, Setup]  # by name
    sweep: FullSweep | None
    games: int  # that each variant plays


def read_variants(
    asked: ComparisonRequest,
    *,
    max_variants: int = MAX_VARIANTS,
    max_games: int = MAX_SEED,
    has_deals: bool = False,
    check: Callable[[Setup], None] = lambda setup: None,
    pause: Pause = never_pause,
) -> Variants:
    """Lay each variant over the base setup. `check` may refuse a setup."""
    if (asked.variants is None) == (asked.sweep is None):
        raise refusal(("variants",), "or sweep is needed, and not both.")
    fields, games = asked.setup_fields(), asked.games_within(max_games)
    check(base := Setup(**fields))
    swept = _read_sweep(asked.sweep, base, max_variants) if asked.sweep else None
    listed = [variant.model_dump(exclude_unset=True) for variant in asked.variants or ()]
    check_variant_count(len(listed), max_variants, ("variants",))

    total = 0 if games == "all" else count_games(games, base, max_games)
    setups: dict[str, Setup] = {}
    for place, variant in enumerate(_swept_variants(swept, base) if swept else listed):
        pause()
        loc: Loc = ("sweep", "values", place) if swept else ("variants", place)
        if (name := variant.pop("name")) in setups:
            raise SetupError(
                f"Two variants are named {quoted(name)}. Give each a name of its own.", loc=(*loc, "name")
            )
        own = {field: value for field, value in variant.items() if value is not None}
        with _blaming(name, loc, () if swept else own):
            rules = Rules.of(own.get("rules"), base.rules)
            check(setup := Setup(**{**fields, **own, "rules": rules}))
            if has_deals and (setup.players, setup.deck, setup.hands) != (base.players, base.deck, None):
                raise SetupError("The deals give the players and the cards, so only the rules can vary.")
            total = _same_count(count_games(games, setup, max_games, pause=pause), total)
        setups[name] = setup
    return Variants(base, setups, swept and _as_played(swept, setups), total)


def _read_sweep(sweep: SweepRequest, base: Setup, most: int) -> FullSweep:
    if sweep.of.startswith("deck.") and not base.stock:
        raise refusal(("sweep", "of"), "cannot be a part of the deck, since every hand is given in full.")
    given, loc = sweep.values, ("sweep", "values")
    if isinstance(given, SweepRange) and given.to < given.from_:
        raise refusal((*loc, "to"), f"should be at least {given.from_:,}.")
    values = range(given.from_, given.to + 1, given.step) if isinstance(given, SweepRange) else given
    if not values:
        raise refusal(loc, "should have at least one entry.")
    check_variant_count(len(values), most, loc)
    return FullSweep(of=sweep.of, values=list(values))


def _swept_variants(sweep: FullSweep, base: Setup) -> Iterator[dict[str, Any]]:
    field, _, part = sweep.of.partition(".")
    for place, value in enumerate(sweep.values):
        loc = ("sweep", "values", place)
        if value in sweep.values[:place]:
            raise refusal(loc, "has the same value twice.")
        if value is None and not (part in OPTIONS and OPTIONS[part].can_be_off):
            raise refusal(loc, f"cannot have null, since {part or field} cannot be turned off.")
        name = f"{part or field} {_spelt(value)}"
        if len(name) > MAX_NAME:
            name = f"{name[: MAX_NAME // 2]}… no. {place + 1}"
        name = name if name.isprintable() else f"{part} no. {place + 1}"
        around = base.deck.model_dump() if field == "deck" else {}
        yield {"name": name, field: around | {part: value} if part else value}


def _spelt(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "on" if value else "off"
    return " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _as_played(sweep: FullSweep, setups: dict[str, Setup]) -> FullSweep:
    """Give the sweep with its values in their normal form, as the setups show them."""
    field, _, part = sweep.of.partition(".")
    if part == "preset":
        return sweep
    shown = (setup.to_json()[field] for setup in setups.values())
    return FullSweep(of=sweep.of, values=[value[part] if part else value for value in shown])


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
