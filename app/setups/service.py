"""From a setup as it is asked for, to one in full, to the engine's."""

import secrets
from collections.abc import Sequence

from app.schemas import Json
from app.settings import Settings
from app.setups.schemas import (
    Deck,
    FullHand,
    FullHolding,
    FullRules,
    FullSetup,
    HandRequest,
    HoldingRequest,
    Preset,
    RulesOrPreset,
    RulesRequest,
    SetupRequest,
)
from warroom import cards
from warroom.deals.files import read_deal
from warroom.errors import SetupError
from warroom.notation import read_hands
from warroom.rules import PRESETS, Rules
from warroom.setup import MAX_SEED, Hand, Holding, Setup


def resolve(request: SetupRequest, settings: Settings) -> FullSetup:
    """Fill in all that was left out, and check the whole. Raises SetupError."""
    setup = FullSetup(
        players=request.players or (len(request.hands) if request.hands else 2),
        deck=request.deck or Deck(),
        rules=resolve_rules(request.rules),
        hands=[_show_hand(hand) for hand in _read_hands(request.hands)] if request.hands else None,
        seed=secrets.randbelow(MAX_SEED + 1) if request.seed is None else request.seed,
    )
    _check_limits(to_engine(setup), settings)
    return setup


def resolve_rules(request: RulesOrPreset | None, *, base: FullRules | None = None) -> FullRules:
    """The options lie over the preset that they name, or else over `base`, or else over `classic`."""
    if not isinstance(request, RulesRequest):
        request = RulesRequest(preset=request)
    if request.preset or base is None:
        base = FullRules(**vars(PRESETS[request.preset or "classic"].rules))
    return base.model_copy(update=request.model_dump(exclude={"preset"}, exclude_none=True))


def as_fields(options: Json, file: bytes | None) -> Json:
    """The JSON body that a deal file and the flat options of a query or a command line amount to."""
    if len(options.get("pickup", ())) == 1:
        [options["pickup"]] = options["pickup"]
    layout = options.pop("layout", None)
    rules = RulesRequest(**{name: options.pop(name) for name in RulesRequest.model_fields if name in options})
    fields = options | {"rules": rules}
    if file is not None:
        leftover = resolve_rules(rules).leftover
        deal = read_deal(file, players=options.get("players"), layout=layout, leftover=leftover)
        fields["hands"] = [[str(card) for card in hand] for hand in deal.hands]
        fields["players"] = list(deal.names) if deal.names else len(deal.hands)
    return fields


def to_engine(setup: FullSetup) -> Setup:
    rules: Json = {name: tuple(value) if isinstance(value, list) else value for name, value in setup.rules}
    return Setup(
        players=len(setup.names),
        deck=cards.Deck(**vars(setup.deck)),
        rules=Rules(**rules),
        hands=_read_hands(setup.hands) if setup.hands else None,
        seed=setup.seed,
    )


def list_presets() -> list[Preset]:
    return [
        Preset(name=name, description=preset.description, rules=resolve_rules(name))
        for name, preset in PRESETS.items()
    ]


def _read_hands(hands: Sequence[HandRequest | FullHand]) -> tuple[Hand, ...]:
    """All are read together, since what a card means can depend on the rest of the deal."""
    try:
        named = read_hands([_named_cards(hand) for hand in hands])
    except SetupError as error:
        match error.loc:
            case ("hands", int(seat), *place) if isinstance(hands[seat], HoldingRequest):
                error.loc = ("hands", seat, "holding", *place)
        raise
    return tuple(_to_hand(hand, cards) for hand, cards in zip(hands, named, strict=True))


def _is_rest(hand: HandRequest | FullHand) -> bool:
    return isinstance(hand, str) and hand.strip().lower() == "rest"


def _named_cards(hand: HandRequest | FullHand) -> str | Sequence[str | int]:
    if isinstance(hand, HoldingRequest | FullHolding):
        return hand.holding
    return () if _is_rest(hand) else hand


def _to_hand(hand: HandRequest | FullHand, named: tuple[cards.Card, ...]) -> Hand:
    if isinstance(hand, HoldingRequest | FullHolding):
        return Holding(named, len(named) if hand.size is None else hand.size)
    return "rest" if _is_rest(hand) else named


def _show_hand(hand: Hand) -> FullHand:
    if isinstance(hand, Holding):
        return FullHolding(holding=[str(card) for card in hand.cards], size=hand.size)
    return hand if hand == "rest" else [str(card) for card in hand]


def _check_limits(setup: Setup, settings: Settings) -> None:
    if setup.players > settings.max_players:
        message = f"There are {setup.players} players, and the limit here is {settings.max_players}."
        raise SetupError(message, "bad_players", ("players",))
    if setup.dealt > settings.max_cards:
        message = f"This game has {setup.dealt:,} cards, and the limit here is {settings.max_cards:,}."
        raise SetupError(message, "too_many_cards", ("hands" if setup.hands else "deck",))
