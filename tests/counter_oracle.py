"""The card counter in plain Python, as docs/internals/counter.md has it.

A `Counter` is handed only what a player may know, and the words of its own stream, so it cannot cheat.
"""

import copy
from collections import Counter as Bag
from dataclasses import replace
from itertools import combinations, cycle, groupby, islice

from tests.oracle import Dice, Oracle, splitmix


class Imagined(Oracle):
    """A game that goes on from given hands."""

    def lay(self, seat, battle):
        self.laid[seat] += 1
        return super().lay(seat, battle)


class Counter:
    """What one seat knows. Cards are ranks."""

    def __init__(self, setup, seat):
        self.setup, self.seat, self.ranks = setup, seat, setup.order.ranks
        self.pickups = setup.rules.pickups(setup.players)
        plain = tuple("random" if each in ("counter", "chosen") else each for each in self.pickups)
        limit = setup.rules.max_turns if setup.rules.at_limit == "most_cards" else 10**7
        self.blank = Imagined(replace(setup, rules=replace(setup.rules, pickup=plain, max_turns=limit)))
        self.blank.hands = self.blank.key = None
        self.unseen = [share.size for share in setup.shares]
        self.seen = [[] for _ in self.pickups]  # (turn, rank), in the hand's order where that is known

    def knows_order(self, seat):
        return seat == self.seat or self.blank.pickups[seat] not in ("random", "shuffle_in", "reshuffle")

    def see_laid(self, seat, rank):
        place = next((n for n, (_, seen) in enumerate(self.seen[seat]) if seen == rank), None)
        if place is None or (self.unseen[seat] and self.pickups[seat] != "shuffle_in"):
            self.unseen[seat] -= 1
        else:
            del self.seen[seat][place]

    def see_taken(self, turn, seat, ranks):
        self.seen[seat] += [(turn, rank) for rank in (ranks if self.knows_order(seat) else sorted(ranks))]

    def choose(self, pot, *, in_play, piled, wars_won, turn, words):
        """The order of a pot that it has not yet been seen to take. `words(n)` is its stream."""
        self.in_play, self.piled, self.wars_won, self.turn = in_play, piled, wars_won, turn
        self.worth = {rank: self.worth_of(rank) for rank in in_play}
        self.never_shown = sorted((in_play - Bag(pot) - Bag(r for s in self.seen for _, r in s)).elements())
        count, order = self.setup.rules.futures, sorted(pot, reverse=True)
        width = max(count.bit_length() - 1, 1)
        futures = [
            (words(n), [(words(1024) >> bit ^ n >> bit % width) & 1 for bit in range(64)])
            for n in range(count)
        ]
        futures = [future for future in futures if self.value(future, order) is not None]
        best = [self.value(future, order) for future in futures]
        pairs = list(combinations(range(len(pot)), 2))
        untried = len(pairs)
        for one, other in islice(cycle(pairs), 128):
            if (untried := untried - 1) < 0:
                break
            swapped = order[:]
            swapped[one], swapped[other] = order[other], order[one]
            if swapped != order and (tried := self.better(futures, swapped, best)):
                order, best, untried = swapped, tried, len(pairs) - 1
        return order

    def better(self, futures, order, best):
        tried, changes = [], []
        for future, before in zip(futures, best, strict=True):
            tried.append(self.value(future, order))
            changes.append(tried[-1] - before)
            lags = sum(changes) <= 0 and 2 * sum(changes) ** 2 >= sum(change**2 for change in changes)
            if len(order) > 2 and len(tried) % 8 == 0 and lags:
                return None
        return tried if sum(changes) > 0 else None

    def worth_of(self, rank):
        cards, worth = self.setup.order.cards, 4096
        beating = [
            r
            for r in self.in_play.elements()
            if self.blank.leaders([0, 1], [cards[r], cards[rank]], 0) == [0]
        ]
        for _ in range(10):
            worth = worth * (self.in_play.total() - len(beating)) // self.in_play.total()
        return 163 + worth

    def imagine(self, key, swaps, order):
        game, swaps = copy.copy(self.blank), iter(swaps)
        game.key, game.turn, game.wars_won, game.laid = key, self.turn, self.wars_won[:], Bag()
        game.hands, game.piles, game.discarded, game.depths, game.out_at = [], [], [], Bag(), [0] * 6
        stock = iter(Dice(key, 0, 0).shuffled(self.never_shown))
        for seat, pickup in enumerate(game.pickups):
            ranks = list(islice(stock, self.unseen[seat]))
            for turn, pot in groupby(self.seen[seat], lambda seen: seen[0]):
                pot = [rank for _, rank in pot]
                if pickup == "random" and seat != self.seat:
                    pot = pot[:: 1 - 2 * next(swaps)] if len(pot) == 2 else Dice(key, turn, 0).shuffled(pot)
                ranks += pot
            cards = [self.setup.order.cards[rank] for rank in ranks + order * (seat == self.seat)]
            hand, pile = cards[: len(cards) - self.piled[seat]], cards[len(cards) - self.piled[seat] :]
            game.hands.append(
                Dice(key, 0, seat + 1).shuffled(hand) if pickup in ("shuffle_in", "reshuffle") else hand
            )
            game.piles.append(pile)
        return game

    def value(self, future, order):
        """What it has once the pot has been played, or None if the game ends before the pot."""
        game = self.imagine(*future, order)
        held = game.count(self.seat)
        while game.status == "active" and game.laid[self.seat] < held:
            game.play_turn()
        if game.laid[self.seat] <= held - len(order):
            return None
        total = sum(self.worth[rank] for rank in self.in_play.elements())
        value = sum(self.worth[self.ranks[card]] for card in game.hands[self.seat])
        if game.status == "won":
            value = total * (game.winner == self.seat + 1)
        for seat, wars in enumerate(game.wars_won):
            share = wars * total // (game.rules.wars_to_win or 1)
            value += share if seat == self.seat else -(share // (len(game.seats) - 1))
        return value


class CountedOracle(Oracle):
    """A game with counters. A `chosen` seat picks up `low_first`, which they are not told."""

    def __init__(self, setup, index=0):
        pickups = setup.rules.pickups(setup.players)
        plain = tuple({"counter": "as_played", "chosen": "low_first"}.get(each, each) for each in pickups)
        super().__init__(replace(setup, rules=replace(setup.rules, pickup=plain)), index)
        self.rules, self.ranks = setup.rules, setup.order.ranks
        self.counters = {seat: Counter(setup, seat) for seat in self.seats if pickups[seat] == "counter"}

    def lay(self, seat, battle):
        card = super().lay(seat, battle)
        for counter in self.counters.values():
            counter.see_laid(seat, self.ranks[card])
        return card

    def play_turn(self):
        turn = super().play_turn()
        taken = {seat: [card] for _, seat, card in self.pot} if turn.tie == "returned" else {}
        if turn.winner:
            seat, cards = turn.winner - 1, list(turn.taken)
            if seat in self.counters and cards and self.status in ("active", "turn_limit"):
                cards = self.hands[seat][-len(cards) :] = self.ask(self.counters[seat], cards)
            taken, turn = {seat: cards}, turn.model_copy(update={"taken": tuple(cards)})
        for counter in self.counters.values():
            for seat, cards in taken.items():
                counter.see_taken(self.turn, seat, [self.ranks[card] for card in cards])
        return turn

    def ask(self, counter, pot):
        order = counter.choose(
            [self.ranks[card] for card in pot],
            in_play=Bag(self.ranks[card] for cards in self.hands + self.piles for card in cards),
            piled=[len(pile) for pile in self.piles],
            wars_won=self.wars_won,
            turn=self.turn,
            words=lambda n: splitmix(self.key, 100_003 * self.turn + 1_031 * 66 + n),
        )
        return [pot.pop([self.ranks[card] for card in pot].index(rank)) for rank in order]
