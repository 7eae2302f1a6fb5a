"""All features at once, in random order. `./run bench everything` does the same for longer."""

import fakeredis
import redis

from tests.everything.adapter import fake_database
from tests.everything.machine import STEPS_A_SEED, search
from tests.everything.routes import EXCUSED, not_driven
from tests.everything.run import Findings


def test_the_features_agree_and_every_route_is_driven(real_db, redis_server):
    findings = Findings()
    with redis.Redis.from_url(redis_server.url, protocol=2) as client:
        search(real_db, client, findings, seed=1, steps=STEPS_A_SEED)
    assert not_driven(findings.routes, findings.driven) == [], "add a step, or an excuse"
    assert EXCUSED.keys() <= findings.routes


def test_the_features_agree_on_fakeredis():
    findings = Findings()
    client = fakeredis.FakeRedis(server=fakeredis.FakeServer(), protocol=2)
    search(fake_database(client), client, findings, seed=2, steps=150)
    assert findings.steps > 100
