"""What the examples share. Start `warroom serve`, then run any of them: python examples/four_aces.py"""

import os
from typing import Any

import httpx

key = os.environ.get("WARROOM_API_KEY")
api = httpx.Client(
    base_url=os.environ.get("WARROOM_URL", "http://localhost:8000"),
    headers={"Authorization": f"Bearer {key}"} if key else {},
    timeout=70,  # above the wait
)


def checked(reply: httpx.Response) -> httpx.Response:
    if reply.is_error:
        reply.read()
        raise SystemExit(reply.json()["detail"])
    return reply


def run(kind: str, **body: Any) -> Any:
    """Post a job, and wait until it is done."""
    job = checked(api.post(f"/v1/{kind}", json=body)).json()
    while job["status"] in ("queued", "running"):
        job = checked(api.get(f"/v1/{kind}/{job['id']}", params={"wait": 60})).json()
    if job["status"] != "done":
        raise SystemExit(f"The job is {job['status']}. {job['error'] or ''}")
    return job
