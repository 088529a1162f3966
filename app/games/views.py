"""The engine's games and turns, as the API shows them."""

from collections.abc import Iterable

from app.games.schemas import Cycle, Game, Laid, Player, Position, Turn
from app.games.tables import GameRow
from app.setups.schemas import FullSetup
from warroom import game as engine
from warroom.cards import Card
from warroom.turn import Turn as EngineTurn


def show_position(game: engine.Game, setup: FullSetup) -> Position:
    seats = zip(setup.names, game.counts, game.hands, game.piles, game.out_at, strict=True)
    return Position(
        status=game.status,
        turn=game.turn,
        wars=game.wars,
        winner=game.winner,
        cycle=Cycle(**game.cycle._asdict()) if game.cycle else None,
        players=[
            Player(seat=seat, name=name, count=count, hand=_written(hand), pile=_written(pile), out_at=out_at)
            for seat, (name, count, hand, pile, out_at) in enumerate(seats, start=1)
        ],
        table=_written(game.table),
    )


def show_game(row: GameRow, at: engine.Game | None = None) -> Game:
    """As it is stored, or `at` another turn."""
    setup = FullSetup(**row.setup)
    return Game(
        id=row.id,
        **(vars(show_position(at, setup)) if at else row.position),
        setup=setup,
        index=row.index,
        engine_version=row.engine_version,
        created_at=row.created_at,
    )


def show_turn(turn: EngineTurn) -> Turn:
    return Turn(
        number=turn.number,
        battles=[
            [
                Laid(
                    seat=laid.seat,
                    down=_written(laid.down),
                    up=str(laid.up) if laid.up else None,
                    stands=laid.stands,
                )
                for laid in battle
            ]
            for battle in turn.battles
        ],
        wars=turn.wars,
        winner=turn.winner,
        taken=_written(turn.taken),
        counts=list(turn.counts),
        eliminated=list(turn.eliminated),
    )


def _written(cards: Iterable[Card]) -> list[str]:
    return [str(card) for card in cards]
