import asyncio
from contextlib import ExitStack, suppress

import pytest

from app.access.quotas import Quota
from app.errors import BusyError


def take_all(held, quota, holder):
    """How many more this holder gets."""
    before = quota.in_use
    with suppress(BusyError):
        for _ in range(1000):
            held.enter_context(quota.hold(holder))
    return quota.in_use - before


@pytest.mark.parametrize(("total", "shares"), [(16, [8, 3, 1, 0, 4]), (100, [50, 17, 6, 2, 25])])
def test_each_address_leaves_some_for_the_next_and_guests_leave_a_quarter(total, shares):
    quota = Quota.shared("things", "too_busy", total)
    with ExitStack() as held:
        assert [take_all(held, quota, holder) for holder in ("a", "b", "c", "d", None)] == shares
    assert quota.in_use == 0
    assert not quota._used


def test_a_refusal_says_whose_use_is_at_the_limit():
    quota = Quota.shared("exports under way", "too_many_exports", 4)
    with ExitStack() as held:
        take_all(held, quota, "a")
        with pytest.raises(BusyError, match="2 exports under way for guests, 2 of them for your address"):
            held.enter_context(quota.hold("a"))
        take_all(held, quota, None)
        with pytest.raises(BusyError, match=r"with 4 exports under way\.") as refusal:
            held.enter_context(quota.hold(None))
    assert refusal.value.code == "too_many_exports"


def test_a_queue_is_served_in_order_refuses_when_full_and_skips_those_who_leave():
    quota, served = Quota("requests", "too_busy", each=1, max_queued=3), []

    async def ask(name, holder="a"):
        async with quota.hold_async(holder):
            served.append(name)

    async def crowd():
        async with quota.hold_async("a"):
            waiting = [asyncio.create_task(ask(name)) for name in range(3)]
            await asyncio.sleep(0)
            with pytest.raises(BusyError):
                await ask("one too many")
            await ask("another address", "b")
            waiting[1].cancel()
            await asyncio.wait(waiting[1:2])
        await asyncio.wait(waiting)

    asyncio.run(crowd())
    assert served == ["another address", 0, 2]
    assert (quota.in_use, quota._queues) == (0, {})


def test_a_wait_in_the_queue_ends_when_its_time_is_up():
    quota = Quota("requests", "too_busy", each=1, max_queued=1, max_wait_seconds=0)

    async def ask_twice():
        async with quota.hold_async("a"), quota.hold_async("a"):
            pass

    with pytest.raises(BusyError):
        asyncio.run(ask_twice())
    assert (quota.in_use, quota._queues) == (0, {})
