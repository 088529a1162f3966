"""The one kind of limit on what callers share: cores, requests, streams, jobs, exports and storage."""

import asyncio
import math
import threading
from collections import Counter
from collections.abc import AsyncIterator, Hashable, Iterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from app.errors import BusyError


class Usage(NamedTuple):
    """How much is in use: by everyone, by all guests, and by the holder who asks for more."""

    total: int
    guests: int
    own: int


@dataclass(eq=False)
class Claim:
    """An amount that a holder has, or waits for. Claims of one `group` never give way to each other."""

    holder: Hashable
    amount: int = 1
    group: Hashable = None
    was_queued: bool = False
    granted: Future[None] = field(default_factory=Future)


@dataclass(eq=False)
class Quota:
    """Limits how much of something is held at once. Any thread may use it.

    A holder is a guest's address, or None for a caller with full rights. A quota that sets only `each` may
    count by any other key, such as a game's id.

    A claim that does not fit waits in the queue, if there is space, and is otherwise refused with a
    BusyError. The queue is fair: guests together get every other grant, and their addresses take turns.
    """

    # For the refusal: "exports under way", and "too_many_exports".
    what: str
    code: str
    total: float = math.inf
    # For callers with full rights together, and for all guests together.
    owner: float = math.inf
    guests: float = math.inf
    # For one guest. The default is twice what guests still have free, so each leaves some for the next.
    each: float | None = None
    # How many claims of one holder may wait, and for how long on the event loop.
    max_queued: float = 0
    max_wait_seconds: float | None = None

    def __post_init__(self) -> None:
        self._granted: set[Claim] = set()
        self._used: Counter[Hashable] = Counter()
        self._queues: dict[Hashable, list[Claim]] = {}
        self._guest_went_last = False
        self._lock = threading.Lock()
        self.in_use = 0

    @classmethod
    def shared(cls, what: str, code: str, total: int) -> Self:
        """A quota of which guests get three quarters, and so one address half."""
        return cls(what, code, total=total, guests=total * 3 // 4)

    def allows(self, holder: Hashable, usage: Usage, amount: int = 1) -> bool:
        if usage.total + amount > self.total:
            return False
        if holder is None:
            return usage.own + amount <= self.owner
        each = 2 * (self.guests - usage.guests) if self.each is None else self.each
        return usage.guests + amount <= self.guests and usage.own + amount <= each

    def check(self, holder: Hashable, usage: Usage, amount: int = 1) -> None:
        """Refuse an amount that does not fit beside a `usage` that is counted elsewhere, in the database."""
        if not self.allows(holder, usage, amount):
            raise self._refusal(holder, usage)

    @contextmanager
    def hold(self, holder: Hashable, amount: int = 1, *, group: Hashable = None) -> Iterator[Claim]:
        """Hold an amount for the length of the block. If the quota has a queue, this thread may wait."""
        claim = self._submit(Claim(holder, amount, group))
        try:
            claim.granted.result()
            yield claim
        finally:
            self.release(claim)

    @asynccontextmanager
    async def hold_async(self, holder: Hashable) -> AsyncIterator[Claim]:
        """As `hold`, but it waits on the event loop, and so takes no thread."""
        claim = self._submit(Claim(holder))
        try:
            if not claim.granted.done():
                await asyncio.wait([asyncio.wrap_future(claim.granted)], timeout=self.max_wait_seconds)
            if not claim.granted.done():
                raise self._refusal(holder, self._usage(holder))
            yield claim
        finally:
            self.release(claim)

    def release(self, claim: Claim) -> None:
        """Give a claim up, whether it is granted or queued. A second call does nothing."""
        with self._lock:
            if claim in self._granted:
                self._revoke(claim)
                self._grant_next()
            elif claim in self._queues.get(claim.holder, ()):
                self._dequeue(claim)

    def give_way(self, claim: Claim) -> None:
        """If another group waits, hand it what this claim holds, and wait to get it back."""
        with self._lock:
            if all(other.group == claim.group for queue in self._queues.values() for other in queue):
                return
            self._revoke(claim)
            self._grant_next(but_for=claim)
            claim.granted = Future()
            self._queues.setdefault(claim.holder, []).append(claim)
        claim.granted.result()

    def _submit(self, claim: Claim) -> Claim:
        with self._lock:
            if self.allows(claim.holder, usage := self._usage(claim.holder), claim.amount):
                self._grant(claim)
            elif len(self._queues.get(claim.holder, ())) < self.max_queued:
                claim.was_queued = True
                self._queues.setdefault(claim.holder, []).append(claim)
            else:
                raise self._refusal(claim.holder, usage)
        return claim

    def _grant_next(self, *, but_for: Claim | None = None) -> None:
        candidates = (
            claim
            for holder, queue in self._queues.items()
            if self.allows(holder, self._usage(holder))
            for claim in queue
            if but_for is None or claim.group != but_for.group
        )
        if chosen := min(candidates, key=self._went_last, default=None):
            self._dequeue(chosen)
            if chosen.holder in self._queues:  # Its other claims go behind every other holder's.
                self._queues[chosen.holder] = self._queues.pop(chosen.holder)
            self._grant(chosen)

    def _went_last(self, claim: Claim) -> bool:
        return (claim.holder is not None) == self._guest_went_last

    def _grant(self, claim: Claim) -> None:
        self._granted.add(claim)
        self._used[claim.holder] += claim.amount
        self.in_use += claim.amount
        self._guest_went_last = claim.holder is not None
        claim.granted.set_result(None)

    def _revoke(self, claim: Claim) -> None:
        self._granted.remove(claim)
        self._used[claim.holder] -= claim.amount
        self.in_use -= claim.amount
        if not self._used[claim.holder]:
            del self._used[claim.holder]

    def _dequeue(self, claim: Claim) -> None:
        self._queues[claim.holder].remove(claim)
        if not self._queues[claim.holder]:
            del self._queues[claim.holder]

    def _usage(self, holder: Hashable) -> Usage:
        return Usage(self.in_use, self.in_use - self._used[None], self._used[holder])

    def _refusal(self, holder: Hashable, usage: Usage) -> BusyError:
        if holder is None or usage.total >= self.total:
            count = f"{usage.total:,} {self.what}"
        elif self.guests == math.inf:
            count = f"{usage.own:,} {self.what}"
        else:
            count = f"{usage.guests:,} {self.what} for guests, {usage.own:,} of them for your address"
        return BusyError(f"The limit is reached, with {count}. Try again later.", self.code)
