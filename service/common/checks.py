"""Checks on the positions in a log that callers name."""

from service.errors import invalid


def check_seq(field: str, seq: int, newest: int) -> None:
    if seq > newest:
        raise invalid(field, f"the newest seq is {newest}; give that or less")
