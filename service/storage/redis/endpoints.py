"""From a URL to connections that reach the primary, wherever it is at the moment."""

import re
import ssl
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, urlsplit

from redis import Connection, ConnectionPool, SSLConnection
from redis import exceptions as errors
from redis.connection import parse_url

from service.errors import StartupError
from service.storage.redis.failures import NoPrimary, explain, is_demotion

Address = tuple[str, int]

_SENTINEL_URL = re.compile(r"(rediss?)\+sentinel://(?:([^/?]*)@)?([^/?]+)/([^/?]+)(.*)", re.I)
_SENTINEL_PORT = 26379
_SENTINEL_SECONDS = 0.5
_NAME_MISMATCHES = (62, 64)  # OpenSSL's codes for a wrong host name and a wrong IP address
_FIXED: dict[str, Any] = {"protocol": 2, "decode_responses": False}
"""Roost and RQ read raw RESP2 replies, whatever a URL that is shared with other programs says."""


def without_password(url: str) -> str:
    return re.sub(r"(?<=//).*@|(?<=password=)[^&]*", "", url)


def parse_info(reply: bytes) -> dict[str, str]:
    """Return the fields of a reply to INFO."""
    return dict(line.split(":", 1) for line in reply.decode().splitlines() if ":" in line)


class Endpoint:
    """The server that a URL names. Nothing connects until a connection is used."""

    def __init__(self, url: str, seconds: float) -> None:
        """`seconds` limits the wait for a connection, and for each reply."""
        timeouts = {"socket_timeout": seconds, "socket_connect_timeout": seconds}
        self._sentinels: _Sentinels | None = None
        try:
            if sentinel_url := _SENTINEL_URL.fullmatch(url):
                scheme, user, hosts, service, rest = sentinel_url.groups()
                addresses = [_sentinel_address(host) for host in hosts.split(",")]
                given = _options(f"{scheme}://{user or ''}@{hosts.split(',')[0]}{rest}")
                self._sentinels = _Sentinels(addresses, unquote(service), given)
            else:
                given = _options(url)
            self._options: dict[str, Any] = {**timeouts, **given}
            pool = ConnectionPool(**self._options)
            self._kind, self._traits = pool.connection_class, pool.connection_kwargs
            self.connection()
        except (ValueError, TypeError, errors.RedisError) as error:
            example = "redis://host:6379/0"
            if "sentinel" in url.partition(":")[0]:
                example = "redis+sentinel://host1:26379,host2:26379/service"
            message = f"{without_password(url)} is not a Redis URL such as {example}"
            raise StartupError(message) from error

    def connection(self, **address: Any) -> Any:
        """Return a connection to the primary, or to exactly the `host` and `port` given."""
        if address:
            return self._kind(**self._traits | address)
        return self._kind(**self._traits | self._finding())

    def pool(self) -> ConnectionPool:
        """Return connections to the primary for redis-py's own client, which RQ uses."""
        if finding := self._finding():
            finding["leaves"] = True
        return ConnectionPool(**self._options, **finding)

    def _finding(self) -> dict[str, Any]:
        if not issubclass(self._kind, _Tcp):
            return {}
        return {"find_primary": self._candidates}

    def _candidates(self) -> list[Address]:
        """Return the addresses at which to look for the primary, in order."""
        if self._sentinels:
            return [self._sentinels.primary()]
        given = self._traits.get("host", "localhost"), self._traits.get("port", 6379)
        # After a FAILOVER command the URL names a replica. It can still serve reads, so it is last.
        # The question needs a connection of its own, as a subscriber's takes no INFO.
        probe = self.connection(host=given[0], port=given[1])
        try:
            probe.send_command("INFO", "replication")
            about = parse_info(probe.read_response())
        except errors.ResponseError:
            return [given]
        finally:
            probe.disconnect()
        if about.get("master_link_status") == "up":
            return [(about["master_host"], int(about["master_port"])), given]
        return [given]


def _options(url: str) -> dict[str, Any]:
    options: dict[str, Any] = parse_url(url) | _FIXED  # type: ignore[no-untyped-call]
    kind = options.get("connection_class", Connection)
    if kind is SSLConnection:
        options |= {"connection_class": _Tls, "certified_name": options.get("host", "localhost")}
    elif kind is Connection:
        options["connection_class"] = _Tcp
    return options


def _sentinel_address(text: str) -> Address:
    parts = urlsplit(f"//{text}")
    if not parts.hostname:
        raise ValueError("a Sentinel has no host")
    return parts.hostname, parts.port or _SENTINEL_PORT


class _Sentinels:
    """The Sentinels that watch one primary."""

    def __init__(self, addresses: list[Address], service: str, options: dict[str, Any]) -> None:
        """Move the Sentinels' own user and password out of `options`, and share its TLS options."""
        self._addresses = deque(addresses)
        self._service = service
        self._kind = options["connection_class"]
        self._options = {
            **{name: value for name, value in options.items() if name.startswith("ssl_")},
            **_FIXED,
            "username": options.pop("sentinel_username", None),
            "password": options.pop("sentinel_password", None),
            "socket_timeout": _SENTINEL_SECONDS,
            "socket_connect_timeout": _SENTINEL_SECONDS,
        }

    def primary(self) -> Address:
        """Ask for the primary's address.

        Each search begins at the next Sentinel: one that is cut off still names the old primary.
        """
        self._addresses.rotate(-1)
        causes = []
        for host, port in list(self._addresses):
            connection = self._kind(host=host, port=port, **self._options)
            try:
                connection.send_command("SENTINEL", "GET-MASTER-ADDR-BY-NAME", self._service)
                if found := connection.read_response():
                    return found[0].decode(), int(found[1])
                causes.append(f"{host}:{port}: it watches no primary named {self._service}")
            except errors.RedisError as error:
                causes.append(f"{host}:{port}: {explain(error)}")
            finally:
                connection.disconnect()
        raise NoPrimary(f"no Sentinel names a primary ({'; '.join(sorted(causes))})")


class _Tcp(Connection):
    """A connection that can look for the primary each time that it connects.

    With `leaves`, it also disconnects when its server becomes a replica, and reports that as a
    lost connection, from which RQ recovers by itself.
    """

    def __init__(
        self,
        *,
        find_primary: Callable[[], list[Address]] | None = None,
        leaves: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(**options)  # type: ignore[no-untyped-call]
        self._find_primary, self._leaves = find_primary, leaves

    def connect(self) -> None:
        addresses = [(self.host, self.port)]
        if self._find_primary and not self.is_connected:
            addresses = self._find_primary()
        for address in addresses[:-1]:
            with suppress(errors.RedisError):
                self._connect_to(address)
                return
        self._connect_to(addresses[-1])

    def read_response(self, *args: Any, **options: Any) -> Any:
        try:
            return super().read_response(*args, **options)
        except errors.ResponseError as error:
            if not (self._leaves and is_demotion(error)):
                raise
            self.disconnect()  # type: ignore[no-untyped-call]
            raise errors.ConnectionError("the primary has become a replica") from None

    def _connect_to(self, address: Address) -> None:
        self.host, self.port = address
        super().connect()  # type: ignore[no-untyped-call]


class _Tls(_Tcp, SSLConnection):
    """A TLS connection that also accepts a certificate for the name in the URL.

    A cluster, a Sentinel and a replica name other servers by IP address, but certificates are
    usually issued for names. redis-py has no option for this, so two of its methods are extended.
    """

    def __init__(self, *, certified_name: str | None = None, **options: Any) -> None:
        super().__init__(**options)
        self._certified_name = certified_name
        self._checked_name: str | None = None

    def _connect(self) -> Any:
        self._checked_name = None
        try:
            return super()._connect()  # type: ignore[no-untyped-call]
        except ssl.SSLCertVerificationError as error:
            has_other_name = self._certified_name not in (None, self.host)
            if error.verify_code not in _NAME_MISMATCHES or not has_other_name:
                raise
        self._checked_name = self._certified_name
        return super()._connect()  # type: ignore[no-untyped-call]

    def _wrap_socket_with_ssl(self, sock: Any) -> Any:
        host, self.host = self.host, self._checked_name or self.host
        try:
            return super()._wrap_socket_with_ssl(sock)  # type: ignore[no-untyped-call]
        finally:
            self.host = host
