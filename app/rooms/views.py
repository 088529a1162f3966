"""A stored room, as anyone at its table sees it."""

from collections import Counter

from app.rooms.progress import Progress, cards_in
from app.rooms.schemas import Invitation, NewRoom, Room, Score, Standing
from app.rooms.tables import RoomRow
from warroom.results.base import Json
from warroom.setup.options import Option
from warroom.setup.rules import OPTIONS


def show_room(row: RoomRow) -> Room:
    progress = Progress.model_validate(_without_hidden_battles(row.progress))
    standing, battles = progress.standing, progress.revealed
    on_table: Counter[int] = Counter()
    for battle in battles:
        on_table.update({laid.seat: cards_in(laid) for laid in battle})
    for player in standing.players:
        player.count -= on_table[player.seat]
        player.robot = player.seat in progress.robots
    return Room(
        id=row.id,
        **vars(standing) | {"wars": standing.wars + progress.judged},
        version=row.version,
        battle=progress.battle,
        waiting_for=progress.waiting_for,
        in_battle=progress.in_battle,
        battles=battles,
        last_turn=progress.last_turn,
        deck=row.setup["deck"],
        rules=row.setup["rules"],
        house_rules=_in_words(row.setup["rules"]),
        prepared=row.prepared,
        game_id=row.game_id,
        rematch_id=row.rematch_id,
        score=_score(row, standing),
        created_at=row.created_at,
    )


def _without_hidden_battles(progress: Json) -> Json:
    """A turn may have thousands to come. Reading them would only take time."""
    if not (turn := progress["under_way"]):
        return progress
    battles = turn["verdict"]["battles"][: progress["judged"] + 1]
    verdict = turn["verdict"] | {"battles": battles, "turned_up": None}
    return progress | {"under_way": turn | {"verdict": verdict}}


def _score(row: RoomRow, standing: Standing) -> Score:
    earlier = Score(**row.earlier_score or {"games": 0, "wins": [0] * len(standing.players)})
    wins = [won + (seat == standing.winner) for seat, won in enumerate(earlier.wins, start=1)]
    return Score(games=earlier.games + (standing.status != "active"), wins=wins)


def _in_words(rules: Json) -> list[str]:
    """Describe rules for a player who has only a link, and so may not read what the options mean."""
    phrases = []
    for name, value in rules.items():
        option = OPTIONS[name]
        if option.in_every_title or value != option.default:
            words = [_named(option, each) for each in (value if isinstance(value, list) else [value])]
            if option.per_seat and isinstance(value, list):
                words = [f"seat {seat}, {word}" for seat, word in enumerate(words, start=1)]
            phrases.append(option.label if value is True else f"{option.label}: {' / '.join(words)}")
    return phrases


def _named(option: Option, value: str | int) -> str:
    if value in option.words:
        return option.words[str(value)].label.lower()
    recipes = option.formula.recipes.items() if option.formula else ()
    return next((f"{label.lower()}, by “{text}”" for label, text in recipes if text == value), str(value))


def show_new_room(row: RoomRow, tokens: dict[int, str], *, page: str) -> NewRoom:
    """Give a new room as the API shows it, with its tokens and links.

    `page` is the address of the front page. A browser sends no server what follows the # of a link.
    """
    room, watch_link = show_room(row), f"{page}#/rooms/{row.id}"
    seats = []
    for player in room.players:
        token = tokens.get(player.seat)
        link = token and f"{watch_link}/{player.seat}/{token}"
        seats.append(Invitation(seat=player.seat, name=player.name, token=token, link=link))
    return NewRoom(**vars(room), seats=seats, watch_link=watch_link)
