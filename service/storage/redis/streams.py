"""Append-only streams. Every write is one script, which runs only if the head is as expected.

An entry's id is its seq, and its first field is a hash that names it: after a restore one seq can
stand for two different events, so the head is compared by hash.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from service.common.usage import note_stored
from service.storage.redis.connection import Arg, Database, RedisCommand, Script, run_many

PAGE = 2000
_BYTES_BESIDE_VALUES = 50
"""About what Redis needs to keep an entry or an index's member, beside its values."""

# Redis does not undo a script that fails, so all that could fail is checked before the first write.
# A message is only a hint, and the write stands without it.
_WRITE = Script("""
local head = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
if (head and head[2][2] or '') ~= ARGV[1] then return 0 end
local types = {X = 'stream', Z = 'zset', H = 'hash'}
local place
local function link(key, least, value)
  local last = redis.call('XREVRANGE', key, '+', '-', 'COUNT', 1)[1]
  local previous = last and last[1]:sub(1, -3) or '0'
  place = string.format('%.0f', math.max(tonumber(least), tonumber(previous) + 1))
  return 'XADD', key, place .. '-0', 'previous', previous, 'entry', value
end
local function check(name, key, ...)
  if name == 'PUBLISH' then return end
  if name == 'LINK' then return check(link(key, ...)) end
  if name == 'NOTE_LINK' then return check('ZADD', key, place, place) end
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
  elseif name == 'LINK' then redis.call(link(...))
  elseif name == 'NOTE_LINK' then redis.call('ZADD', ..., place, place)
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


class StreamEntry(NamedTuple):
    seq: int
    fields: list[bytes]  # names and values in turn: hash, event, then any others


class Write(NamedTuple):
    """Commands to run if a stream's newest hash is `head`.

    An empty `head` stands for a stream that does not exist. Put appends first: when Redis is out
    of memory, it stops a script only before its first write.
    """

    stream: str
    head: bytes
    commands: Sequence[RedisCommand]


def write(db: Database, stream: str, head: bytes, commands: Sequence[RedisCommand]) -> bool:
    """Make one `Write`. Return False, writing nothing, if the stream has another head."""
    [size] = write_many(db, [Write(stream, head, commands)])
    note_stored(size)
    return bool(size)


def write_many(db: Database, writes: Sequence[Write]) -> list[int]:
    """Make several writes in one round trip. Return about how many bytes each took, or 0."""
    calls = list(map(_keys_and_arguments, writes))
    results = run_many(db, _WRITE, calls)
    return [written and _size(write) for write, written in zip(writes, results, strict=True)]


def _size(write: Write) -> int:
    stored = [command for command in write.commands if command[0] != "PUBLISH"]
    values = sum([len(arg) for command in stored for arg in command if type(arg) is bytes])
    return len(stored) * _BYTES_BESIDE_VALUES + values or 1


def _keys_and_arguments(write: Write) -> tuple[list[str], list[Arg]]:
    touched = {write.stream: None}
    args: list[Arg] = [write.head]
    for command in write.commands:
        args.append(len(command))
        args += command
        if command[0] != "PUBLISH":
            touched[str(command[1])] = None
    return list(touched), args


def at_most(key: str, member: str, score: int) -> RedisCommand:
    """Return a further condition for `write`: a sorted set's member has no higher score."""
    return ("AT_MOST", key, member, score)


def link(key: str, least: int, value: bytes, indexes: Iterable[str]) -> list[RedisCommand]:
    """Return the commands for `write` that append to a stream which many logs share.

    The entry's id is `least`, or the next free one, and is added to the sorted sets `indexes`.
    Its fields are `previous`, the id before it, and `entry`, the value.
    """
    return [("LINK", key, least, value), *(("NOTE_LINK", index) for index in indexes)]


def read_whole(db: Database, stream: str, first: int) -> list[StreamEntry]:
    """Return the entries from seq `first` on, or none if the stream was deleted between pages."""
    return read_many(db, [(stream, first)])[0]


def read_many(db: Database, starts: Sequence[tuple[str, int]]) -> list[list[StreamEntry]]:
    """Do `read_whole` for each stream and seq. Their first pages share a round trip."""
    found = list(map(_entries, db.batch([_page_from(*start) for start in starts])))
    for (stream, _), entries in zip(starts, found, strict=True):
        if len(entries) == PAGE:
            entries += read(db, stream, entries[-1].seq + 1)
            if not db.call("EXISTS", stream):
                entries.clear()
    return found


def read(db: Database, stream: str, first: int, a_page: int = PAGE) -> Iterator[StreamEntry]:
    """Yield the entries from seq `first` on."""
    while True:
        yield from (page := _entries(db.call(*_page_from(stream, first, a_page))))
        if len(page) < a_page:
            return
        first = page[-1].seq + 1


def _page_from(stream: str, first: int, count: int = PAGE) -> RedisCommand:
    return "XRANGE", stream, f"{first}-0", "+", "COUNT", count


def _entries(page: list[tuple[bytes, list[bytes]]]) -> list[StreamEntry]:
    return [StreamEntry(int(entry_id[:-2]), fields) for entry_id, fields in page]
