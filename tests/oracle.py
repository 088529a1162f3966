"""War in plain Python, from docs/rules.md and docs/internals/randomness.md. It shares no engine code."""

import re
from collections import Counter
from functools import cache
from itertools import count

from warroom.results.games import Cycle, Laid, Turn
from warroom.setup.formulas import Formula
from warroom.setup.notation import read_card
from warroom.setup.options import Support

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


# The rules that the oracle knows. It refuses any other, so that a new one cannot pass for tested.
KNOWN = Support(
    "The oracle",
    {
        "face_down": [int, "pips", "pips_less_one", Formula],
        "short_hand": ["card_stands", "last_card", "shorten", "lose", "draw"],
        "pickup": [
            *("random", "shuffle_in", "reshuffle", "winner_first", "winner_last"),
            *("seat_order", "as_played", "last_first", "high_first", "low_first", "aside", Formula),
        ],
        "war_players": ["tied", "all"],
        "lowest_beats_highest": [False, True],
        "leftover": ["remove", "deal"],
        "max_turns": [int],
        "at_limit": ["unfinished", "most_cards"],
        "wars_to_win": [None, int],
        "ties": ["war", "discard", "return"],
        "ranking": ["aces_high", "aces_low", "reversed", str],
        "suit_order": [None, str],
        "score": [None, Formula],
        "discard": [None, Formula],
        "futures": [int],
    },
)


CONSTANTS = dict(zip("J Q K A JOKER S H D C".split(), (11, 12, 13, 14, 15, 1, 2, 3, 4), strict=True))  # noqa: SIM905


@cache
def _code(formula):
    return compile(formula, "formula", "eval")


def worked_out(formula, **facts):
    """What Python itself makes of a formula."""
    return eval(_code(formula), CONSTANTS | facts)


def facts_of(card, seat, among):
    values = [other.value for other in among]
    suit = " SHDC".index(card.suit or " ")
    ends = {"high": max(values, default=0), "low": min(values, default=0)}
    return {"value": card.value, "suit": suit, "seat": seat + 1, "shown": values.count, **ends}


class Oracle:
    def __init__(self, setup, index=0):
        self.learn(setup)
        self.key = splitmix(splitmix(setup.seed, 0), index)
        self.hands = self.deal(setup)
        self.piles = [[] for _ in self.seats]
        self.first_hand = list(self.hands[0])
        self.table, self.discarded = [], []
        self.status, self.winner, self.won_by, self.cycle = "active", None, None, None
        self.wars_won = [0 for _ in self.seats]
        self.low_point, self.cards_laid = len(self.first_hand), 0
        self.turn = self.short_wars = 0
        self.depths = Counter()
        self.out_at = [None if hand else 0 for hand in self.hands]
        self.seen = {self.position(): 0}

    def learn(self, setup):
        KNOWN.check(setup.rules)
        self.rules = setup.rules
        self.seats = range(setup.players)
        self.pickups = setup.rules.pickups(setup.players)
        deck = [*setup.stock, *(card for share in setup.shares for card in share.named)]
        self.suits_count = any(re.search(r"\bsuit\b", str(value)) for value in vars(self.rules).values())
        self.listed = None
        if isinstance(self.rules.ranking, tuple):
            deck = [read_card(rank) for rank in self.rules.ranking]
            self.listed = [card.value for card in deck]
        self.lowest, self.highest = min(map(self.worth, deck)), max(map(self.worth, deck))

    def worth(self, card):
        """Where the card's value stands in the ranking."""
        if self.listed:
            return self.listed.index(card.value)
        if self.rules.ranking == "reversed":
            return -card.value
        return 1 if self.rules.ranking == "aces_low" and card.rank == "A" else card.value

    def power(self, card):
        """The greater beats the lesser, and equals tie."""
        return self.worth(card), self.rules.suit_order.find(card.suit) if self.rules.suit_order else 0

    def face_down_for(self, tied, wars):
        if isinstance(self.rules.face_down, Formula):
            return min(max(worked_out(self.rules.face_down, value=tied.value, wars=wars), 0), 25)
        if self.rules.face_down not in ("pips", "pips_less_one"):
            return self.rules.face_down
        pips = min(int(tied.rank), 25) if tied.rank.isdigit() else 10 if tied.rank in "JQK" else 11
        return max(0, pips - (self.rules.face_down == "pips_less_one"))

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
        hands = (
            tuple((self.power(card), self.suits_count and card.suit) for card in hand) for hand in self.hands
        )
        return *hands, *self.wars_won

    def count(self, seat):
        return len(self.hands[seat]) + len(self.piles[seat])

    def held(self, seat):
        """The cards that the seat can still play."""
        return len(self.hands[seat]) if self.pickups[seat] == "aside" else self.count(seat)

    def lay(self, seat, battle):
        if not self.hands[seat]:
            self.hands[seat] = Dice(self.key, self.turn, seat + 1).shuffled(self.piles[seat])
            self.piles[seat] = []
        card = self.hands[seat].pop(0)
        self.pot.append((battle, seat, card))
        return card

    def leaders(self, seats, shown, wars):
        if self.rules.score:
            among = [shown[seat] for seat in seats]
            scores = {
                s: worked_out(self.rules.score, **facts_of(shown[s], s, among), wars=wars) for s in seats
            }
            return [seat for seat in seats if scores[seat] == max(scores.values())]
        worths = {self.worth(shown[seat]) for seat in seats}
        upset = self.rules.lowest_beats_highest and {self.lowest, self.highest} <= worths
        leading = (min if upset else max)(self.power(shown[seat]) for seat in seats)
        return [seat for seat in seats if self.power(shown[seat]) == leading]

    def going_on(self, fighters, leaders):
        policy = self.rules.short_hand
        with_cards = [seat for seat in fighters if self.held(seat)]
        if policy == "card_stands" and any(self.held(seat) for seat in leaders):
            return fighters
        if policy == "lose":
            return [seat for seat in fighters if self.held(seat) > self.face_down] or [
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
            burns[seat] = min(self.face_down, *(self.held(other) - 1 for other in limits))
        down = {seat: [] for seat in sorted(burns)}
        for lap in range(max(burns.values())):
            for seat in down:
                if lap < burns[seat]:
                    down[seat].append(self.lay(seat, number))
        standing = [seat for seat in showing if not self.held(seat)]
        for seat in showing:
            if seat not in standing:
                self.face_up.add(len(self.pot))
                shown[seat] = self.lay(seat, number)
        return tuple(
            Laid(
                seat=seat + 1,
                down=down[seat],
                up=shown[seat] if seat in showing else None,
                stands=seat in standing,
            )
            for seat in down
        )

    def fight(self, shown, battles):
        compared, beaten = list(shown), []
        while len(leaders := self.leaders(compared, shown, len(battles) - 1)) > 1:
            if self.rules.ties != "war":
                return None
            self.face_down = self.face_down_for(max(shown[seat] for seat in leaders), len(battles))
            fighters = compared if self.rules.war_players == "all" else leaders
            if losers := [seat for seat in compared if seat not in fighters]:
                beaten.append(losers)
            self.short_wars += (is_short := any(self.held(seat) <= self.face_down for seat in fighters))
            if self.rules.short_hand == "draw" and is_short:
                battles.append(())
                return None
            compared = self.going_on(fighters, leaders)
            battles.append(self.war(len(battles), fighters, compared, shown))
            if not compared:
                if not beaten:
                    return None
                compared = beaten.pop()
        return leaders[0]

    def apply_formulas(self, winner, wars):
        """Put the pot in the order of a pickup by formula. Take out the cards that leave, and give them."""
        pickup, discard = self.pickups[winner], self.rules.discard
        if not (discard or isinstance(pickup, Formula)):
            return []
        facts = []
        for place, (battle, seat, card) in enumerate(self.pot):
            among = [self.pot[up][2] for up in self.face_up if self.pot[up][0] == battle]
            facts.append(
                facts_of(card, seat, among)
                | {"wars": wars, "winner": winner + 1, "mine": seat == winner, "held": self.count(winner)}
                | {"battle": battle, "face_up": place in self.face_up}
                | {"nth": sum(owner == seat for _, owner, _ in self.pot[: place + 1])}
            )
        places = range(len(self.pot))
        gone = [place for place in places if discard and worked_out(discard, **facts[place])]
        if isinstance(pickup, Formula):
            places = sorted(places, key=lambda place: worked_out(pickup, **facts[place]))
        leaving = [self.pot[place][2] for place in gone]
        self.pot = [self.pot[place] for place in places if place not in gone]
        return leaving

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
                    for latest in sorted({battle for battle, _, _ in self.pot}, reverse=True)
                    for seat in around
                    for battle, owner, card in reversed(self.pot)
                    if (battle, owner) == (latest, seat)
                ]
            case "high_first":
                return sorted(cards, key=self.power, reverse=True)
            case "low_first":
                return sorted(cards, key=self.power)
        return cards

    def give(self, seat, cards, use):
        if self.pickups[seat] == "shuffle_in":
            dice = Dice(self.key, self.turn, use)
            for card in cards:
                self.hands[seat].insert(dice.below(len(self.hands[seat]) + 1), card)
        else:
            (self.piles if self.pickups[seat] in ("reshuffle", "aside") else self.hands)[seat].extend(cards)

    def play_turn(self):
        self.turn += 1
        self.pot = []
        shown = {seat: self.lay(seat, 0) for seat in self.seats if self.held(seat)}
        battles = [tuple(Laid(seat=seat + 1, down=(), up=card) for seat, card in shown.items())]
        self.face_up = set(range(len(shown)))
        winner = self.fight(shown, battles)
        wars, taken, leaving, tie = len(battles) - 1, [], [], None
        if winner is not None:
            leaving = self.apply_formulas(winner, wars)
            self.discarded += leaving
            self.give(winner, taken := self.ordered_pot(winner), 0)
        elif wars:
            self.table = [card for _, _, card in self.pot]
        elif self.rules.ties == "discard":
            tie = "discarded"
            self.discarded += shown.values()
        else:
            tie = "returned"
            for seat, card in shown.items():
                self.give(seat, [card], seat + 1)
        if wars:
            self.depths[wars] += 1
        if wars and winner is not None and self.rules.wars_to_win:
            self.wars_won[winner] += 1
        out = [seat for seat in shown if not self.count(seat)]
        for seat in out:
            self.out_at[seat] = self.turn
        self.low_point, self.cards_laid = (
            min(self.low_point, self.count(0)),
            self.cards_laid + len(self.pot) + len(leaving),
        )
        self.judge()
        return Turn(
            number=self.turn,
            battles=tuple(battles),
            wars=wars,
            winner=None if winner is None else winner + 1,
            taken=tuple(taken),
            discarded=leaving,
            counts=tuple(self.count(seat) for seat in self.seats),
            eliminated=tuple(seat + 1 for seat in out),
            tie=tie,
        )

    def judge(self):
        playing = [seat for seat in self.seats if self.held(seat)]
        richest = [seat for seat in self.seats if self.count(seat) == max(map(self.count, self.seats))]
        counts_at_limit = self.rules.at_limit == "most_cards"
        can_repeat = not self.rules.uses_chance and not counts_at_limit
        if self.table and self.rules.short_hand == "draw":
            self.end([], None)
        elif self.rules.wars_to_win in self.wars_won:
            self.end([self.wars_won.index(self.rules.wars_to_win)], "wars")
        elif len(playing) < 2:
            self.end(*((richest, "most_cards") if "aside" in self.pickups else (playing, "last_player")))
        elif can_repeat and (first := self.seen.setdefault(self.position(), self.turn)) < self.turn:
            self.status, self.cycle = "cycle", Cycle(first, self.turn - first)
        elif self.turn == self.rules.max_turns and counts_at_limit:
            self.end(richest, "most_cards")
        elif self.turn == self.rules.max_turns:
            self.status = "turn_limit"

    def end(self, winners, won_by):
        self.status = "draw"
        if len(winners) == 1:
            self.status, self.winner, self.won_by = "won", winners[0] + 1, won_by

    def finish(self):
        while self.status == "active":
            self.play_turn()
        return self
