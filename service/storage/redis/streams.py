"""Append-only streams. Every write is one script, which runs only if the head is as expected.

An entry's id is its seq, and its first field is a hash that names it: after a restore one seq can
stand for two different events, so the head is compared by hash.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from service.common.usage import note_stored
from service.storage.redis.connection import Arg, Command, Database, Script

_PAGE = 2000
_BYTES_BESIDE_VALUES = 50
"""About what Redis needs to keep an entry or an index's member, beside its values."""

# Redis does not undo a script that fails, so all that could fail is checked before the first write.
# A message is only a hint, and the write stands without it.
_WRITE = Script("""
local head = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
if (head and head[2][2] or '') ~= ARGV[1] then return 0 end
local types = {X = 'stream', Z = 'zset', H = 'hash'}
local function check(name, key, ...)
  if name == 'PUBLISH' then return end
  if name == 'AT_MOST' then
    local member, most = ...
    return tonumber(redis.call('ZSCORE', key, member) or 0) > tonumber(most)
  end
  require_right(name, key, ...)
  local wanted = key ~= KEYS[1] and types[name:sub(1, 1)]
  local found = wanted and redis.call('TYPE', key).ok
  if wanted and found ~= wanted and found ~= 'none' then
    error({err = 'WRONGTYPE ' .. key .. ' is not a ' .. wanted})
  end
end
local function run(name, ...)
  if name == 'PUBLISH' then redis.pcall(name, ...)
  elseif name ~= 'AT_MOST' then redis.call(name, ...) end
end
for _, pass in ipairs({check, run}) do
  local i, last = 2, #ARGV
  while i <= last do
    local length = tonumber(ARGV[i])
    if pass(unpack(ARGV, i + 1, i + length)) then return 0 end
    i = i + length + 1
  end
end
return 1
""")


class Entry(NamedTuple):
    seq: int
    fields: list[bytes]  # names and values in turn: hash, event, then any others


def write(db: Database, stream: str, head: bytes, commands: Sequence[Command]) -> bool:
    """Run all of `commands` if the stream's newest hash is `head`. Otherwise return False.

    An empty `head` stands for a stream that does not exist. Put appends first: when Redis is out
    of memory, it stops a script only before its first write.
    """
    touched = {stream: None}
    args: list[Arg] = [head]
    size = 0
    for command in commands:
        args.append(len(command))
        args += command
        if command[0] != "PUBLISH":
            touched[str(command[1])] = None
            size += _BYTES_BESIDE_VALUES
    if not db.run(_WRITE, list(touched), args):
        return False
    note_stored(size + sum([len(arg) for arg in args if type(arg) is bytes]))
    return True


def at_most(key: str, member: str, score: int) -> Command:
    """Return a further condition for `write`: a sorted set's member has no higher score."""
    return ("AT_MOST", key, member, score)


def read_whole(db: Database, stream: str, first: int) -> list[Entry]:
    """Return the entries from seq `first` on, or none if the stream was deleted between pages."""
    entries = list(read(db, stream, first))
    return [] if len(entries) >= _PAGE and not db.call("EXISTS", stream) else entries


def read(db: Database, stream: str, first: int) -> Iterator[Entry]:
    """Yield the entries from seq `first` on."""
    while True:
        page = db.call("XRANGE", stream, f"{first}-0", "+", "COUNT", _PAGE)
        for entry_id, fields in page:
            first = int(entry_id[:-2]) + 1
            yield Entry(first - 1, fields)
        if len(page) < _PAGE:
            return
