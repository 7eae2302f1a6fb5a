"""Checking at start-up that Redis's ACL allows all that Roost and RQ do."""

from collections.abc import Sequence

from service.storage.redis import keys
from service.storage.redis.connection import Script, Server

_KEY = keys.prefix(0) + "key"

STORE = (
    *(f"{name} {_KEY}" for name in ("GET", "DEL", "EXISTS", "HGETALL", "ZCARD")),
    *(f"{name} {_KEY} 0" for name in ("SET", "EXPIRE", "INCRBY", "HGET", "HMGET", "HDEL")),
    *(f"{name} {_KEY} 0" for name in ("HEXISTS", "ZREM", "ZSCORE", "ZSCAN")),
    *(f"{name} {_KEY} 0 0" for name in ("HSET", "HSETNX", "HINCRBY", "XRANGE", "XREVRANGE")),
    *(f"{name} {_KEY} 0 0" for name in ("ZADD", "ZRANGE", "ZREVRANGEBYLEX", "ZCOUNT")),
    *(f"{name} {_KEY} 0 0" for name in ("ZINCRBY", "ZREMRANGEBYSCORE")),
    f"XTRIM {_KEY} MINID 0",
    f"XADD {_KEY} 1-0 field value",
    f"COPY {_KEY} {_KEY}",
    f"TYPE {_KEY}",
    f"SET {keys.player('id')} 0",
    f"PUBLISH {keys.game_channel('id')} 0",
    f"SUBSCRIBE {keys.player_channel('id')}",
    "UNSUBSCRIBE",
    "EVALSHA 0 0",
    "PING",
    "SCAN 0",
    "TIME",
)
CLUSTER = ("CLUSTER SLOTS", "ASKING")
REPLICAS = ("WAIT 0 0",)
REPLICAS_ON_DISK = ("WAITAOF 0 0 0",)
QUEUE = (
    *(f"{name} rq:key" for name in ("LLEN", "HGETALL", "SMEMBERS", "DEL", "WATCH")),
    *(f"{name} rq:key 0" for name in ("RPUSH", "BLPOP", "SADD", "SREM", "EXPIRE", "ZREM")),
    *(f"{name} rq:key 0 0" for name in ("HSET", "ZADD", "LREM", "HINCRBYFLOAT")),
    f"SET {keys.worker_alive('queue', 'host')} 0",
    "SUBSCRIBE rq:pubsub:worker",
    "MULTI",
    "EXEC",
)

# A command that this server does not know, such as WAITAOF before Redis 7.2, is not needed.
_DENIED = Script("""
local denied = {}
for _, line in ipairs(ARGV) do
  local words = {}
  for word in line:gmatch('%S+') do words[#words + 1] = word end
  local known, allowed = pcall(redis.acl_check_cmd, unpack(words))
  if known and not allowed then denied[#denied + 1] = line end
end
return denied
""")


def denied(server: Server, commands: Sequence[str]) -> list[str]:
    """Return those of `commands` that the ACL denies, each with the keys or channels it is on."""
    found = []
    for line in server.run(_DENIED, [], commands):
        name, _, rest = line.decode().partition(" ")
        first = rest.partition(" ")[0]
        if ":" in first:
            kind = "channels" if name in ("PUBLISH", "SUBSCRIBE") else "keys"
            found.append(f"{name} on the {kind} {first.partition(':')[0]}:*")
        else:
            found.append(f"{name} {first}" if first.isalpha() else name)
    return list(dict.fromkeys(found))
