"""War in plain Python, as docs/rules.md and docs/randomness.md have it. It shares no play with the engine."""

from collections import Counter
from itertools import count

from warroom.turn import Laid, Turn

MASK = 2**64 - 1


def splitmix(state, n):
    z = (state + (n + 1) * 0x9E3779B97F4A7C15) & MASK
    z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & MASK
    z = ((z ^ z >> 27) * 0x94D049BB133111EB) & MASK
    return z ^ z >> 31


class Dice:
    """The picks for one use in one turn."""

    def __init__(self, key, turn, use):
        self.words = (splitmix(key, 100_003 * turn + 1_031 * use + n) for n in count())
        self.picks = 0

    def below(self, bound):
        if self.picks % 4 == 0:
            self.word = next(self.words)
        self.picks += 1
        pick, self.word = divmod(self.word * bound, 2**64)
        return pick

    def shuffled(self, cards):
        cards = list(cards)
        for place in range(1, len(cards)):
            other = self.below(place + 1)
            cards[place], cards[other] = cards[other], cards[place]
        return cards


class Oracle:
    def __init__(self, setup, index=0):
        self.rules = setup.rules
        self.seats = range(setup.players)
        self.pickups = setup.rules.pickups(setup.players)
        self.values = setup.values
        self.key = splitmix(splitmix(setup.seed, 0), index)
        self.hands = self.deal(setup)
        self.piles = [[] for _ in self.seats]
        self.first_hand = list(self.hands[0])
        self.table = []
        self.status, self.winner, self.cycle = "active", None, None
        self.turn = 0
        self.depths = Counter()
        self.out_at = [None if hand else 0 for hand in self.hands]
        self.seen = {self.position(): 0}

    def deal(self, setup):
        stock = Dice(self.key, 0, 0).shuffled(setup.stock)
        hands = [list(share.named) for share in setup.shares]
        while wanting := [seat for seat in self.seats if len(hands[seat]) < setup.shares[seat].size]:
            for seat in wanting:
                hands[seat].append(stock.pop(0))
        for seat, share in enumerate(setup.shares):
            if share.named and not share.in_order:
                hands[seat] = Dice(self.key, 0, seat + 1).shuffled(hands[seat])
        return hands

    @property
    def wars(self):
        return sum(depth * turns for depth, turns in self.depths.items())

    def position(self):
        return tuple(tuple(card.value for card in hand) for hand in self.hands)

    def held(self, seat):
        return len(self.hands[seat]) + len(self.piles[seat])

    def lay(self, seat, battle):
        if not self.hands[seat]:
            self.hands[seat] = Dice(self.key, self.turn, seat + 1).shuffled(self.piles[seat])
            self.piles[seat] = []
        card = self.hands[seat].pop(0)
        self.pot.append((battle, seat, card))
        return card

    def leaders(self, seats, shown):
        values = {shown[seat].value for seat in seats}
        upset = self.rules.lowest_beats_highest and {self.values[0], self.values[-1]} <= values
        return [seat for seat in seats if shown[seat].value == (min if upset else max)(values)]

    def going_on(self, fighters, leaders):
        policy = self.rules.short_hand
        with_cards = [seat for seat in fighters if self.held(seat)]
        if policy == "card_stands" and any(self.held(seat) for seat in leaders):
            return fighters
        if policy == "lose":
            return [seat for seat in fighters if self.held(seat) > self.rules.face_down] or [
                seat
                for seat in with_cards
                if all(self.held(seat) > self.held(other) for other in fighters if other != seat)
            ]
        return with_cards

    def war(self, number, fighters, going_on, shown):
        burns = {seat: self.held(seat) for seat in fighters if seat not in going_on}
        showing = going_on if len(going_on) > 1 else []
        for seat in showing:
            limits = going_on if self.rules.short_hand == "shorten" else [seat]
            burns[seat] = min(self.rules.face_down, *(self.held(other) - 1 for other in limits))
        down = {seat: [] for seat in sorted(burns)}
        for lap in range(max(burns.values())):
            for seat in down:
                if lap < burns[seat]:
                    down[seat].append(self.lay(seat, number))
        standing = [seat for seat in showing if not self.held(seat)]
        for seat in showing:
            if seat not in standing:
                shown[seat] = self.lay(seat, number)
        return tuple(
            Laid(seat + 1, tuple(down[seat]), shown[seat] if seat in showing else None, seat in standing)
            for seat in down
        )

    def fight(self, shown, battles):
        compared, beaten = list(shown), []
        while len(leaders := self.leaders(compared, shown)) > 1:
            fighters = compared if self.rules.war_players == "all" else leaders
            if losers := [seat for seat in compared if seat not in fighters]:
                beaten.append(losers)
            if self.rules.short_hand == "draw" and any(
                self.held(s) <= self.rules.face_down for s in fighters
            ):
                battles.append(())
                return None
            compared = self.going_on(fighters, leaders)
            battles.append(self.war(len(battles), fighters, compared, shown))
            if not compared:
                if not beaten:
                    return None
                compared = beaten.pop()
        return leaders[0]

    def ordered_pot(self, winner):
        cards = [card for _, _, card in self.pot]
        around = [*self.seats[winner:], *self.seats[:winner]]

        def by_seat(seats):
            return [card for seat in seats for _, owner, card in self.pot if owner == seat]

        match self.pickups[winner]:
            case "random" if len(cards) == 2:
                word, bit = divmod(self.turn - 1, 64)
                return cards[::-1] if splitmix(self.key, 100_003 * word + 1_031 * 65) >> bit & 1 else cards
            case "random":
                return Dice(self.key, self.turn, 0).shuffled(cards)
            case "winner_first":
                return by_seat(around)
            case "winner_last":
                return by_seat(around[1:] + around[:1])
            case "seat_order":
                return by_seat(self.seats)
            case "last_first":
                return [
                    card
                    for latest in range(self.pot[-1][0], -1, -1)
                    for seat in around
                    for battle, owner, card in reversed(self.pot)
                    if (battle, owner) == (latest, seat)
                ]
            case "high_first":
                return sorted(cards, key=lambda card: -card.value)
            case "low_first":
                return sorted(cards, key=lambda card: card.value)
        return cards

    def take(self, winner):
        taken = self.ordered_pot(winner)
        if self.pickups[winner] == "shuffle_in":
            dice = Dice(self.key, self.turn, 0)
            for card in taken:
                self.hands[winner].insert(dice.below(len(self.hands[winner]) + 1), card)
        else:
            (self.piles if self.pickups[winner] == "reshuffle" else self.hands)[winner].extend(taken)
        return taken

    def play_turn(self):
        self.turn += 1
        self.pot = []
        shown = {seat: self.lay(seat, 0) for seat in self.seats if self.held(seat)}
        battles = [tuple(Laid(seat + 1, (), card) for seat, card in shown.items())]
        winner = self.fight(shown, battles)
        taken = [] if winner is None else self.take(winner)
        wars = len(battles) - 1
        if wars:
            self.depths[wars] += 1
        out = [seat for seat in shown if not self.held(seat)]
        for seat in out:
            self.out_at[seat] = self.turn
        self.judge(winner)
        return Turn(
            number=self.turn,
            battles=tuple(battles),
            wars=wars,
            winner=None if winner is None else winner + 1,
            taken=tuple(taken),
            counts=tuple(self.held(seat) for seat in self.seats),
            eliminated=tuple(seat + 1 for seat in out),
        )

    def judge(self, winner):
        if winner is None:
            self.status, self.table = "draw", [card for _, _, card in self.pot]
        elif not any(self.held(seat) for seat in self.seats if seat != winner):
            self.status, self.winner = "won", winner + 1
        elif (
            not self.rules.uses_chance
            and (first := self.seen.setdefault(self.position(), self.turn)) < self.turn
        ):
            self.status, self.cycle = "cycle", (first, self.turn - first)
        elif self.turn == self.rules.max_turns:
            self.status = "turn_limit"

    def finish(self):
        while self.status == "active":
            self.play_turn()
        return self
