"""What web processes count. With PROMETHEUS_MULTIPROC_DIR set, a node's processes add up."""

from prometheus_client import Counter, Gauge, Histogram

REQUESTS = Counter("roost_requests", "HTTP requests.", ["route", "status"])
COMMAND_SECONDS = Histogram(
    "roost_command_seconds",
    "Time to answer a command, accepted or not.",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 3),
)
CONFLICTS = Counter("roost_conflicts", "Appends that lost a race and were judged again.")
OPEN_STREAMS = Gauge("roost_open_streams", "Streams and long polls.", multiprocess_mode="livesum")
