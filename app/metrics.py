"""This process's Prometheus counters."""

from prometheus_client import Counter, Histogram

REQUESTS = Counter("warroom_requests", "Requests answered.", ["method", "route", "status"])
REQUEST_SECONDS = Histogram(
    "warroom_request_duration_seconds",
    "Time until a reply began. It includes the time asked for with `wait`.",
    ["method", "route"],
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 300),
)
GAMES_PLAYED = Counter("warroom_games_played", "Games played to their end, by what played them.", ["kind"])
CHUNKS = Counter("warroom_chunks", "Chunks of jobs that came back computed.")
