from types import SimpleNamespace

import pytest

from app.errors import BusyError
from app.guards import rate_limit


def test_each_address_has_so_many_requests_and_as_many_again_a_minute_later(monkeypatch):
    monkeypatch.setattr(rate_limit, "time", SimpleNamespace(monotonic=lambda: now))
    limit = rate_limit.RateLimit(2)
    for start in (0, 60):
        now = start
        for address in "aabb":
            limit.count_request(address)
        now = start + 45.5
        with pytest.raises(BusyError) as refusal:
            limit.count_request("a")
        assert refusal.value.headers["Retry-After"] == "15"
