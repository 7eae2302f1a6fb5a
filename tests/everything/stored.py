"""Reads the logs straight from Redis, as docs/reference/architecture.md describes them."""

import orjson

_SURVEY = """
local logs, others = {}, {}
for _, kind in ipairs({'game', 'ladder', 'disputes'}) do
  for _, key in ipairs(redis.call('KEYS', 'roost:{p*}:' .. kind .. ':*')) do
    table.insert(logs, key .. ' ' .. redis.call('XLEN', key))
  end
end
for _, game in ipairs({'piou-piou', 'cluk-cluk'}) do
  for _, pairing in ipairs(redis.call('HVALS', 'roost:{match}:pairings:' .. game)) do
    table.insert(others, 'a pairing ' .. pairing:sub(1, 24))
  end
end
for _, key in ipairs(redis.call('KEYS', 'roost:count:*es:*')) do
  local count = (key:find('games:') or key:find('disputes:')) and redis.call('GET', key)
  if count and count ~= '0' then
    table.insert(others, 'a daily count ' .. key .. ' ' .. count)
  end
end
return {table.concat(logs, '\\n'), table.concat(others, '\\n')}
"""


class Stored:
    def __init__(self, client):
        self._client = client
        self._survey = client.register_script(_SURVEY)
        self._lengths, self._known = {}, set()

    def news(self):
        """Return (kind, id, fields) for each new entry of a log, and the other things now stored.

        Those are quick match's pairings and the daily counts, each as a line of text.
        """
        logs, others = (text.decode().splitlines() for text in self._survey())
        entries = []
        for line in sorted(set(logs) - self._known):
            key, length = line.split()
            kind, some_id = key.split(":")[2:]
            for _, fields in self._client.xrange(key, f"{self._lengths.get(key, 0) + 1}-0"):
                entries.append((kind, some_id, fields))
            self._lengths[key] = int(length)
        self._known = set(logs)
        return entries, set(others)

    def count_archived(self):
        return len(self._lengths) - len(self._known)

    def note_heartbeat(self, millis):
        self._client.set("roost:{service}:pulse", millis)

    def forget_derived(self):
        """Delete the lists, the summaries and the schedule, which a rebuild must make again."""
        patterns = (
            "roost:{p*}:index:*",
            "roost:{p*}:summary:*",
            "roost:{p*}:due:*",
            "*:ladder-state:*",
        )
        if keys := [key for pattern in patterns for key in self._client.keys(pattern)]:
            self._client.delete(*keys)


def event_in(fields, seq):
    kind, at, data = orjson.loads(fields[b"event"])
    return {"seq": seq, "type": kind, "at": at, "data": data, "hash": fields[b"hash"].hex()}


def record_in(fields):
    return orjson.loads(fields[b"event"])


def evidence_in(fields):
    return orjson.loads(fields.get(b"evidence", b"{}"))


def secrets_in(fields):
    return orjson.loads(fields[b"secrets"])
