"""Whether a game is solved exactly or by projection, and how finely: what each would cost decides."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from warroom.markov.explicit.size import Budget
from warroom.markov.explicit.states import Start
from warroom.markov.matrix_free.costs import Cost, distribution_cost, exact_cost, projection_costs
from warroom.markov.matrix_free.deals import Deal, Rank, whole_deals
from warroom.markov.matrix_free.projected import ROUNDS, SIZES_ALONE, Round, may_stop
from warroom.setup.rules import Rules

_SECONDS_PER_WORK = 5e-8  # so the default budget is ten minutes on one core
_MOST_DEALS = 200
_MOST_STATES = 10**7

# A projection is taken in place of an exact answer that costs more, and a distribution that does is left out.
_SECONDS_FOR_EXACT = 100
_SECONDS_FOR_DISTRIBUTION = 20


class Method(NamedTuple):
    rules: Rules
    deals: dict[Deal, float]  # and the chance of each; the one with the most states comes first
    rounds: tuple[Round, ...] = ()  # none for an exact answer
    with_distribution: bool = False


def choose_method(start: Start, budget: Budget) -> Method | None:
    """Choose the most accurate method that fits the budget, or give None."""
    rules, (first, second) = start.rules, start.seats
    places = Counter(first.hand + first.pile), Counter(second.hand + second.pile), Counter(start.stock)
    ranks = tuple(Rank(*(place[rank] for place in places)) for rank in sorted(start.copies))
    deal = Deal(ranks, (first.drawn, second.drawn))
    limit = Cost(budget.work * _SECONDS_PER_WORK, budget.usable_memory)
    deals = whole_deals(deal, _MOST_DEALS)
    if deals is None:
        return None

    def fits(costs: Sequence[Cost]) -> bool:
        return sum(c.seconds for c in costs) <= limit.seconds and max(c.memory for c in costs) <= limit.memory

    # The deals of a mixture differ by a few cards, so the one with the most states stands for all.
    deals = dict(sorted(deals.items(), key=lambda item: -item[0].states))
    largest = next(iter(deals))
    exact = None
    if largest.states <= _MOST_STATES:
        costs = [exact_cost(largest, rules)] * len(deals)
        seconds = sum(cost.seconds for cost in costs)
        if fits(costs):
            listing = [distribution_cost(largest, rules)] * len(deals)
            is_cheap = sum(cost.seconds for cost in listing) <= _SECONDS_FOR_DISTRIBUTION
            exact = Method(rules, deals, (), is_cheap and fits(costs + listing))
            if seconds <= _SECONDS_FOR_EXACT:
                return exact
    if max(deal.copies) == 1 and not deal.has_holdings:
        choices: list[tuple[Round, ...]] = [SIZES_ALONE]
    else:
        choices = [ROUNDS[:count] for count in range(len(ROUNDS), 0, -1) if may_stop(deal, ROUNDS[:count])]
    for rounds in choices:
        if fits(projection_costs(largest, rules, rounds) * len(deals)):
            # Too few rounds give too few digits to be worth the time saved.
            return exact if exact and len(rounds) < len(ROUNDS) - 1 else Method(rules, deals, rounds)
    return exact
