"""What Redis's errors mean: in few words for a caller, and with the cause for an operator."""

import socket
import ssl

from redis import exceptions as errors

from service.errors import StoreFull, StoreUnavailable

CLOSED = "it closed the connection"
NO_ANSWER = "it does not answer"
LOADING = "it is loading its data"

_REFUSES_WRITES = (
    errors.OutOfMemoryError,
    errors.ReadOnlyError,
    errors.ClusterDownError,
)
_DEMOTED = ("READONLY", "UNBLOCKED", "WAIT cannot be used", "WAITAOF cannot be used")
_DENIED_IN_SCRIPT = ("The user executing the script", "ACL failure in script")


class SlotMigrating(StoreUnavailable):
    """The keys of one command are, for now, on two primaries of a cluster."""

    def __init__(self) -> None:
        super().__init__("a part of it is being moved")


class NoPrimary(errors.ConnectionError):
    """No Sentinel named a primary that answers. The message says why, for an operator."""


class Unconfirmed(StoreUnavailable):
    """Too few replicas have confirmed a write. The `remedy` is for an operator."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause)
        self.remedy = remedy


class NotReplicated(Unconfirmed):
    """Too few replicas have received a write."""

    def __init__(self, count: int, connected: int, wanted: int) -> None:
        if connected < wanted:
            cause = f"{connected} of the {wanted} replicas needed are connected"
            remedy = "start its replicas, or lower --wait-for-replicas"
        else:
            cause = f"{count} of the {wanted} replicas needed have received its writes in time"
            remedy = "see whether they lag, are cut off, or are still copying its data"
        super().__init__(cause, remedy)


class NotOnDisk(Unconfirmed):
    """Enough replicas have a write in memory, but too few have reported its fsync."""

    def __init__(self) -> None:
        super().__init__(
            "its replicas have its writes in memory, but do not confirm them on disk in time",
            "give each replica `appendonly yes` and `appendfsync always`, or wait for their memory "
            "alone with --replicas-confirm memory. If they have those settings, a disk is slow or "
            "a new replica is still writing its first append-only file",
        )


def is_demotion(reply: object) -> bool:
    """Return whether a reply shows that the server has become a replica."""
    return isinstance(reply, errors.ReadOnlyError) or (
        isinstance(reply, errors.ResponseError) and str(reply).startswith(_DEMOTED)
    )


def translate(error: Exception) -> Exception:
    """Return `StoreUnavailable` if time or an operator can fix the error, else the error itself.

    The library's messages can quote a command, and so a seed: none of their text is passed on.
    Only errors that quote no data are kept as the `__cause__`, which `explain` reads.
    """
    text = str(error)
    if isinstance(error, Unconfirmed):
        return _caused_by(error, error.cause)
    if isinstance(error, StoreUnavailable):
        return StoreUnavailable(error.cause)  # each caller raises its own
    if isinstance(error, errors.AuthenticationError):
        return _caused_by(error, "it refused the password")
    if isinstance(error, errors.BusyLoadingError):
        return StoreUnavailable(LOADING)
    if isinstance(error, errors.OutOfMemoryError) or "'maxmemory'" in text:
        return StoreFull()
    if isinstance(error, errors.TryAgainError):
        return SlotMigrating()
    if "MISCONF" in text:
        return StoreUnavailable("it cannot write to its disk")
    if (
        isinstance(error, _REFUSES_WRITES)
        or is_demotion(error)
        or text.startswith(("BUSY", "NOREPLICAS", "MASTERDOWN"))
    ):
        return _caused_by(error, "it takes no writes just now")
    if _is_denial(error):
        return _caused_by(error, "its ACL denies a right that Roost needs")
    if isinstance(error, errors.ResponseError):
        return error
    if isinstance(error, (errors.ConnectionError, errors.TimeoutError)):
        return _caused_by(error, NO_ANSWER)
    if isinstance(error, errors.InvalidResponse):
        return StoreUnavailable("what answers is not Redis")
    return StoreUnavailable(NO_ANSWER)


def _is_denial(error: Exception) -> bool:
    return isinstance(error, errors.NoPermissionError) or str(error).startswith(_DENIED_IN_SCRIPT)


def _caused_by(error: Exception, cause: str) -> StoreUnavailable:
    unavailable = StoreUnavailable(cause)
    unavailable.__cause__ = error
    return unavailable


def explain(error: Exception) -> str:
    """Return the cause of an error for an operator. It may name hosts, so no caller sees it."""
    short = error if isinstance(error, StoreUnavailable) else translate(error)
    if not isinstance(short, StoreUnavailable):
        return str(error).partition(", with args beginning")[0]
    link: BaseException | None = short.__cause__
    while link:
        if detail := _detail(link):
            return detail
        link = link.__cause__ or link.__context__
    return f"{short.cause} ({str(short.__cause__).rstrip('.')})" if short.__cause__ else short.cause


def _detail(error: BaseException) -> str | None:
    text = str(error)
    match error:
        case Unconfirmed():
            return f"{error.cause}; {error.remedy}"
        case NoPrimary():
            return text
        case errors.AuthenticationError():
            return "it refused the password; give the right user and password in the URL"
        case errors.ResponseError() if is_demotion(error):
            return "it is a replica; give its primary's URL"
        case errors.ResponseError() if _is_denial(error):
            return f"its ACL denies a right that Roost needs ({text})"
        case ssl.SSLCertVerificationError():
            return (
                f"its TLS certificate was refused ({error.verify_message.rstrip('.')}); use a name "
                "that it certifies, and give its authority with ?ssl_ca_certs=FILE"
            )
        case ssl.SSLError() if "CERTIFICATE_REQUIRED" in text:
            return "it wants a TLS client certificate; give ?ssl_certfile=FILE&ssl_keyfile=FILE"
        case ssl.SSLError() if "WRONG_VERSION_NUMBER" in text or "RECORD_LAYER" in text:
            return "it does not speak TLS; use redis://, or its TLS port"
        case ssl.SSLError() if "PEM" in text or "X509" in text:
            return f"a TLS file that the URL names is not a valid certificate or key: {text}"
        case ssl.SSLEOFError():
            return CLOSED
        case ssl.SSLError():
            return f"TLS failed: {error.reason or text}"
        case TimeoutError() if "handshake" in text:
            return "it does not answer the TLS handshake; if it has no TLS, use redis://"
        case socket.gaierror():
            return f"its name cannot be looked up ({error.strerror})"
        case FileNotFoundError() | PermissionError() | IsADirectoryError():
            return f"a file that the URL names cannot be opened ({error.strerror})"
        case ConnectionResetError() | BrokenPipeError():
            return CLOSED
        case _ if "closed by server" in text:
            return CLOSED
    return None
