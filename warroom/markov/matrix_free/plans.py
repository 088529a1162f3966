"""Whether a game is solved exactly or by projection, and how finely: what each would cost decides."""

from collections.abc import Sequence
from typing import NamedTuple

from warroom.markov.matrix_free.costs import (
    Cost,
    count_states,
    distribution_cost,
    exact_cost,
    projection_costs,
)
from warroom.markov.matrix_free.deals import Deal, whole_deals
from warroom.markov.matrix_free.projected import (
    ROUNDS,
    SIZES_ALONE,
    Round,
    may_stop,
)
from warroom.setup.rules import Rules

_MOST_DEALS = 200
_MOST_STATES = 10**7

# A projection is taken in place of an exact answer that costs more, and a distribution that does is left out.
_SECONDS_FOR_EXACT = 100
_SECONDS_FOR_DISTRIBUTION = 20


class Plan(NamedTuple):
    deals: dict[Deal, float]  # and the chance of each; the one with the most states comes first
    rounds: tuple[Round, ...] = ()  # none for an exact answer
    with_distribution: bool = False


def make_plan(deal: Deal, rules: Rules, limit: Cost) -> Plan | None:
    """The best answer that the limit allows, or None."""
    deals = whole_deals(deal, _MOST_DEALS)
    if deals is None:
        return None

    def fits(costs: Sequence[Cost]) -> bool:
        return sum(c.seconds for c in costs) <= limit.seconds and max(c.memory for c in costs) <= limit.memory

    # The deals of a mixture differ by a few cards, so the one with the most states stands for all.
    deals = dict(sorted(deals.items(), key=lambda item: -count_states(item[0].copies)))
    largest = next(iter(deals))
    exact = None
    if count_states(largest.copies) <= _MOST_STATES:
        costs = [exact_cost(largest, rules)] * len(deals)
        seconds = sum(cost.seconds for cost in costs)
        if fits(costs):
            listing = [distribution_cost(largest, rules)] * len(deals)
            is_cheap = sum(cost.seconds for cost in listing) <= _SECONDS_FOR_DISTRIBUTION
            exact = Plan(deals, (), is_cheap and fits(costs + listing))
            if seconds <= _SECONDS_FOR_EXACT:
                return exact
    if max(deal.copies) == 1 and not deal.has_holdings:
        choices: list[tuple[Round, ...]] = [SIZES_ALONE]
    else:
        choices = [ROUNDS[:count] for count in range(len(ROUNDS), 0, -1) if may_stop(deal, ROUNDS[:count])]
    for rounds in choices:
        if fits(projection_costs(largest, rules, rounds) * len(deals)):
            # Too few rounds give too few digits to be worth the time saved.
            return exact if exact and len(rounds) < len(ROUNDS) - 1 else Plan(deals, rounds)
    return exact
