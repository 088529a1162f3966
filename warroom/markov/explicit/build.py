"""Finding every state that a game can reach, and the chance of each step between them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from warroom.engine.chance import Word, splitmix
from warroom.engine.jit.compiling import Struct, blank, compiled, inlined
from warroom.engine.jit.pausing import WorkMeter, count_work, metering
from warroom.engine.table import Cards, Table, copy_cards, lay_table
from warroom.markov.explicit import turns
from warroom.markov.explicit.branches import Branch, move_on
from warroom.markov.explicit.size import Budget, Size
from warroom.markov.explicit.states import Start

Indexes = NDArray[np.int32]
Chances = NDArray[np.float64]


class Chain(NamedTuple):
    """A sparse matrix, row by row. The nodes are a win for each seat, the draw, the deal, and the states."""

    players: int
    keys: Cards
    row_starts: Indexes
    targets: Indexes
    chances: Chances
    roundings: int  # the most that went into any one chance
    budget: Budget

    @property
    def deal(self) -> int:
        return self.players + 1

    @property
    def states(self) -> int:
        return len(self.keys) - self.deal - 1

    @property
    def transitions(self) -> int:
        return len(self.targets) - int(self.row_starts[self.deal + 1])


class _Search(Struct):
    first_state: int
    found: int  # nodes
    done: int  # nodes whose row is written
    edges: int
    branches: int
    most_merged: int  # branches in one edge


class _Store(NamedTuple):
    """Arrays that Python enlarges whenever the compiled search has filled one."""

    keys: Cards
    row_starts: Indexes
    edge_to: Indexes  # the latest edge to each node
    merged: Indexes  # the branches in that edge
    slots: Indexes  # a hash table of nodes; 0 is a free slot
    targets: Indexes
    chances: Chances


def build(start: Start, budget: Budget, pause: Callable[[int, int], None]) -> Chain:
    """Build the chain breadth first. `pause` is given how many states are done, and how many are found."""
    start.check_rules()
    table, branch, search = lay_table(start.seating), blank(Branch), blank(_Search)
    search.done = table.players + 1
    search.found = search.first_state = search.done + 1
    before, drawn = start.key(), np.array([seat.drawn for seat in start.seats], np.int64)
    after = np.zeros(start.key_size, np.int16)
    store = _Store(
        keys=np.zeros((0, start.key_size), np.int16),
        row_starts=np.zeros(0, np.int32),
        edge_to=np.zeros(0, np.int32),
        merged=np.zeros(0, np.int32),
        slots=np.zeros(0, np.int32),
        targets=np.zeros(0, np.int32),
        chances=np.zeros(0),
    )

    def check_in() -> None:
        done, found = int(search.done - search.first_state), int(search.found - search.first_state)
        budget.watch(start, Size(found, int(search.edges), int(search.branches)))
        pause(max(0, done), found)

    with metering(check_in) as meter:
        while search.done < search.found:
            _make_room(store, search, meter)
            _explore(table, branch, search, store, before, drawn, after, meter)
            check_in()

    _resize(search.found, store.keys)
    _resize(search.found + 1, store.row_starts)
    _resize(search.edges, store.targets, store.chances)
    roundings = int(search.most_merged + 4 * table.dealt)
    matrix = store.row_starts, store.targets, store.chances
    return Chain(len(start.seats), store.keys, *matrix, roundings, budget)


def _make_room(store: _Store, search: _Search, meter: WorkMeter) -> None:
    if search.edges >= len(store.targets):
        _resize(search.edges * 5 // 4 + 4096, store.targets, store.chances)
    if search.found >= len(store.keys):
        _resize(search.found * 5 // 4 + 1024, store.keys, store.edge_to, store.merged)
        _resize(len(store.keys) + 1, store.row_starts)
    if len(store.slots) < 2 * len(store.keys):
        _resize(1 << (2 * len(store.keys)).bit_length(), store.slots)
        store.slots.fill(0)
        _rehash(store, search, meter)


def _resize(length: int, *arrays: NDArray[Any]) -> None:
    """Resize arrays in place, so that the old and the new are never in memory together."""
    for array in arrays:
        array.resize((length, *array.shape[1:]), refcheck=False)


@compiled
def _explore(
    table: Table,
    branch: Branch,
    search: _Search,
    store: _Store,
    undealt: Cards,
    drawn: NDArray[np.int64],
    after: Cards,
    meter: WorkMeter,
) -> None:
    """Write rows until all are done or the store is full. The next call goes on with the very next branch."""
    while search.done < search.found < len(store.keys) and search.edges < len(store.targets):
        if search.done < search.first_state:
            turns.deal(table, branch, undealt, drawn, after)
            target = turns.GOES_ON
        else:
            target = turns.play(table, branch, store.keys[search.done], after)
        if target == turns.GOES_ON:
            target = _node_of(store, search, after)
        _add_branch(store, search, target, branch.chance)
        if not move_on(branch):
            search.done += 1
            store.row_starts[search.done] = search.edges
        count_work(meter, len(undealt) * (2 + table.pot_size // 16))


@inlined
def _add_branch(store: _Store, search: _Search, target: int, chance: np.float64) -> None:
    edge = store.edge_to[target]
    if not (store.row_starts[search.done] <= edge < search.edges and store.targets[edge] == target):
        edge = store.edge_to[target] = search.edges
        store.targets[edge] = target
        store.merged[target] = 0
        search.edges += 1
    store.chances[edge] += chance
    store.merged[target] += 1
    search.most_merged = max(search.most_merged, store.merged[target])
    search.branches += 1


@inlined
def _node_of(store: _Store, search: _Search, key: Cards) -> int:
    slot = _slot_of(store, key)
    if not store.slots[slot]:
        store.slots[slot] = search.found
        copy_cards(key, store.keys[search.found], len(key))
        search.found += 1
    node: int = store.slots[slot]
    return node


@compiled
def _rehash(store: _Store, search: _Search, meter: WorkMeter) -> None:
    for node in range(search.first_state, search.found):
        store.slots[_slot_of(store, store.keys[node])] = node
        count_work(meter, store.keys.shape[1])


@compiled
def _slot_of(store: _Store, key: Cards) -> int:
    """Find the key's slot in the hash table, or else the free slot where it belongs."""
    word = Word(0)
    for number in key:
        word = word * Word(8209) + Word(number)
    mask = len(store.slots) - 1
    slot = np.int64(splitmix(word, 0) >> Word(1)) & mask
    while store.slots[slot] and not _same(store.keys[store.slots[slot]], key):
        slot = (slot + 1) & mask
    return int(slot)


@inlined
def _same(key: Cards, other: Cards) -> bool:
    differences = 0
    for place in range(len(key)):
        differences |= key[place] ^ other[place]
    return differences == 0
