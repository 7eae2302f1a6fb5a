"""Which names a player or a ladder may have."""

from service.errors import invalid
from service.storage.ids import normalize_name


def check_name(name: str) -> None:
    if not name.isprintable():
        raise invalid("name", "use printable characters only, with no control or format characters")
    if not normalize_name(name):
        raise invalid("name", "it may not be blank")
