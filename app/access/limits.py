"""The service's quotas, as the settings give them. docs/guests.md has the same table for users."""

import math

from app.access.quotas import Quota
from app.settings import Settings

# One address cannot use up the storage, unless the records are so few that a class would need them all.
ADDRESSES_TO_FILL = 4
LEAST_RECORDS_FOR_AN_ADDRESS = 100


class Limits:
    def __init__(self, settings: Settings) -> None:
        self.jobs = Quota.shared("jobs queued or running", "too_many_jobs", settings.max_jobs)
        self.exports = Quota.shared("exports under way", "too_many_exports", settings.max_exports)
        # Charts are drawn one at a time, and each that waits holds one of the threads that requests share.
        self.charts = Quota.shared("charts being drawn", "too_busy", 16)
        self.records = Quota(
            "stored records of this kind",
            "too_many_records",
            guests=settings.guest_records,
            each=max(settings.guest_records // ADDRESSES_TO_FILL, LEAST_RECORDS_FOR_AN_ADDRESS),
        )
        self.stored_bytes = Quota(
            "bytes stored",
            "too_many_records",
            guests=settings.guest_bytes,
            each=settings.guest_bytes // ADDRESSES_TO_FILL,
        )

        # By address. A few requests are served at once and the others wait, so a class is served where a
        # flood is refused, and neither takes the threads that others need. A browser makes six at a time.
        self.requests = {
            "quick": _requests(each=6, max_queued=30 * 6, max_wait_seconds=20),
            "slow": _requests(each=3, max_queued=30 * 2, max_wait_seconds=60),
            "exports": _requests(each=8, max_queued=30, max_wait_seconds=15),
        }
        self.streams = _streams("your address", settings.guest_streams)
        self.reply_bytes = Quota("bytes of large replies being sent", "too_busy", guests=2**28)

        # By room and seat. Players have a quota of their own, so that watchers cannot shut them out.
        self.seat_streams = _streams("this seat", 8)
        self.watcher_streams = _streams("this room's watchers", settings.max_room_watchers)
        # By game. Requests play it one at a time, in the order in which they came.
        self.plays = Quota("requests playing this game", "too_busy", each=1, max_queued=math.inf)


def _requests(*, each: int, max_queued: int, max_wait_seconds: float) -> Quota:
    what = "requests under way for your address"
    return Quota(
        what, "too_many_requests", each=each, max_queued=max_queued, max_wait_seconds=max_wait_seconds
    )


def _streams(whose: str, each: int) -> Quota:
    return Quota(f"streams and waits open for {whose}", "too_many_streams", each=each)
