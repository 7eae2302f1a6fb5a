"""All that an operator can set. Each field is also a flag and an environment variable."""

from dataclasses import dataclass, field
from typing import Any, Literal

ReplicasConfirm = Literal["disk", "memory"]

USUAL_OVERLAP_SECONDS = 600


def _limit(default: int, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


@dataclass(frozen=True)
class Limits:
    """Limits on an address or a player. They sit well above real use; the manual says why."""

    token_requests: int = _limit(5_000, "Requests by one player in 10 seconds.")
    address_requests: int = _limit(10_000, "Requests from one address in 10 seconds.")
    address_players: int = _limit(300, "New players from one address in an hour.")
    address_streams: int = _limit(1_000, "Streams from one address, in each web process.")
    costly_percent: int = _limit(20, "Percent of a web process's time for reading.")
    address_megabytes: int = _limit(5_000, "Megabytes that one address stores in a day.")
    open_games: int = _limit(200, "Unfinished games that a player has created, or sits in.")
    games: int = _limit(20_000, "Games created by one player in a day.")
    disputes: int = _limit(50, "Disputes filed by one player in a day.")
    ladders: int = _limit(5, "Running ladders created by one player.")
    ladder_changes: int = _limit(500, "Ladders created, changed or entered by a player in a day.")
    bot_games: int = _limit(12_000, "House-bot games that one player causes in a day.")
    address_bot_games: int = _limit(24_000, "House-bot games that one address causes in a day.")
    all_bot_games: int = _limit(100_000, "House-bot games that all players cause in a day.")


@dataclass(frozen=True)
class Settings:
    redis_url: str
    queue_url: str | None = None
    key_file: str | None = None
    limits: Limits | None = field(default_factory=Limits)
    max_streams: int = 5_000
    trusted_proxies: tuple[str, ...] = ()
    wait_for_replicas: int = 0
    replicas_confirm: ReplicasConfirm = "disk"
    archive_url: str | None = None
    archive_after: int = 3600
    archive_overlap: int | None = None
    feed_seconds: int = 7 * 24 * 3600
    registration_code: str | None = field(default=None, repr=False)
    primaries: tuple[tuple[str, int], ...] = ()  # not a flag: a cluster's, as found at start-up

    @property
    def overlap_seconds(self) -> int:
        """How long a game stays in Redis once the archive has it. SQLite has no standby."""
        if self.archive_overlap is not None:
            return self.archive_overlap
        is_sqlite = (self.archive_url or "").startswith("sqlite:")
        return 0 if is_sqlite else min(self.archive_after, USUAL_OVERLAP_SECONDS)

    @property
    def waits_for_disk(self) -> bool:
        return self.replicas_confirm == "disk"
