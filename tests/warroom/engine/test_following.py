from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.strategies import setups
from warroom.engine.following.one_game import MAX_ITEMS, trace_structure
from warroom.game import Game
from warroom.setup.cards import Card
from warroom.setup.decks import Deck
from warroom.setup.model import Setup
from warroom.setup.rules import Rules


def by_hand(setup, index, turns):
    """The structure in full, from the turns as the game shows them."""
    game = Game(setup, index)
    held, wars, captures = [(0, game.counts)], [], []
    while game.status == "active" and game.turn < turns:
        turn = game.play_turn()
        held.append((turn.number, list(turn.counts)))
        pot = [
            (laid.seat, card)
            for battle in turn.battles
            for laid in battle
            for card in (*laid.down, *([laid.up] if laid.up and not laid.stands else []))
        ]
        if turn.wars:
            wars.append((turn.number, turn.wars, len(pot), turn.winner))
        captures += [
            (turn.number, card, seat, turn.winner)
            for seat, card in pot
            if card.value == setup.order.cards[-1].value and turn.winner not in (seat, None)
        ]
    leads, leader = [], None
    for turn, counts in held:
        if counts.count(max(counts)) == 1:
            before, leader = leader, counts.index(max(counts)) + 1
            if before not in (None, leader):
                leads.append((turn, before, leader))
    return game, held, wars, leads, captures


def rows(models):
    return [tuple(vars(model).values()) for model in models]


def low_points(held):
    seats = range(len(held[0][1]))
    return [(seat + 1, *min((counts[seat], turn) for turn, counts in held)[::-1]) for seat in seats]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(setups(), st.integers(0, 9), st.sampled_from([0, 5, 300, 300]))
def test_the_structure_is_that_of_the_turns_played(setup, index, turns):
    game, held, wars, leads, captures = by_hand(setup, index, turns)
    structure = trace_structure(Game(setup, index), game.turn)
    assert (
        rows(structure.cards_held.items),
        rows(structure.wars.items),
        rows(structure.lead_changes.items),
    ) == (held, wars, leads)
    assert structure.wars.by_depth == Counter(str(war[1]) for war in wars)
    assert rows(structure.low_points) == low_points(held)

    traced = structure.captures.items
    assert sorted((turn, card, *seats) for turn, card, _, *seats in rows(traced)) == sorted(captures)
    for number, top in enumerate(structure.top_cards):
        moves = [capture for capture in traced if capture.top_card == number]
        holders = [top.dealt_to, *(move.to_seat for move in moves)]
        assert [move.from_seat for move in moves] == holders[:-1]
        assert top.captures == len(moves)
        assert top.held_by in (holders[-1], None)
    holdings = [*enumerate(map(list.__add__, game.hands, game.piles), 1), (None, game.table + game.discarded)]
    assert Counter((top.held_by, top.card) for top in structure.top_cards) == Counter(
        (seat, card)
        for seat, cards in holdings
        for card in cards
        if card.value == setup.order.cards[-1].value
    )


def test_a_long_game_is_thinned_evenly_and_counted_in_full():
    setup = Setup(deck=Deck(4, 400), rules=Rules(face_down=0), seed=3)
    _, held, wars, _, captures = by_hand(setup, 0, 9_001)
    structure = trace_structure(Game(setup), 9_001)
    assert (structure.cards_held.count, structure.cards_held.stride) == (9_002, 8)
    assert rows(structure.cards_held.items) == [*held[::8], held[-1]]
    assert structure.wars.count == len(wars) > MAX_ITEMS
    assert rows(structure.wars.items) == wars[:: structure.wars.stride]
    assert structure.captures.count == len(captures) == sum(top.captures for top in structure.top_cards)
    assert rows(structure.low_points) == low_points(held)


def test_a_cycle_can_be_followed_for_a_million_turns_in_a_short_list():
    hands = tuple(tuple(map(Card.integer, hand)) for hand in ((1, 3), (2,)))
    setup = Setup(rules=Rules(pickup="winner_last"), hands=hands)
    structure = trace_structure(Game(setup), 10**6)
    assert structure.cards_held.items[-1].turn == 10**6
    assert MAX_ITEMS // 2 <= len(structure.cards_held.items) <= MAX_ITEMS + 1


def test_a_game_tells_its_turns_so_far_and_stays_where_it_is():
    game = Game(hands=["K 5", "2 9 3"], rules="art-of-war")
    game.advance(3)
    assert [held.counts for held in game.structure().cards_held.items] == [[2, 3], [3, 2], [2, 3], [3, 2]]
    assert [(point.turn, point.outcomes.cycle.probability) for point in game.odds_history().points] == [
        (turn, 1) for turn in range(4)
    ]
    assert game.to_arrow().to_pydict() == {
        "turn": [1, 2, 3],
        "winner": [1, 2, 1],
        "wars": [0, 0, 0],
        "card_1": ["K", "5", "K"],
        "card_2": ["2", "9", "3"],
        "count_1": [3, 2, 3],
        "count_2": [2, 3, 2],
        "taken": ["K 2", "9 5", "K 3"],
        "discarded": [None] * 3,
        "tie": [None] * 3,
    }
    assert game.turn == 3
