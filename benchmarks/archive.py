"""The archive in SQLite: what a game costs, and how a store grows from 20,000 games to 200,000.

A few hundred games are played and archived in the ordinary way. The large stores are then filled
by copying those games' rows under new ids, times, players and ladders. There are 20 players, and
half of the games are in ladders of 1,000. Times are the processor's, and pages are read without
HTTP. The copies never were in Redis, so only the count of keys shows what a game leaves there.
"""

import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

import orjson

from benchmarks import stored_games
from benchmarks.harness import report, running
from benchmarks.stored_games import bare_store, service_of
from domain.log.timestamps import timestamp
from domain.names import player_id
from roost.server.embedded import embedded_store, url_of
from service.bootstrap import Service
from service.storage.game_search import GameSearch
from service.storage.ids import new_id
from service.storage.paging import first_page
from service.storage.redis.servers import info, server_at
from service.storage.sql import writes
from service.storage.sql.writes import Row
from workers.bootstrap import task_runner
from workers.dispatcher import Dispatcher

PLAYED, SMALL, LARGE = 200, 20_000, 200_000
PLAYERS, GAMES_A_LADDER, MS_APART = 20, 1000, 30_000
ROOST = [sys.executable, "-m", "roost"]


def _memory(data_dir: Path) -> int:
    with closing(server_at(url_of(data_dir))) as server:
        stats = server.call("MEMORY", "STATS")
        is_buffer = (b"clients.normal", b"aof.buffer")  # they depend on the latest commands
        buffers = sum(stats[stats.index(name) + 1] for name in is_buffer)
        return int(info(server)["used_memory"]) - buffers


def _cpu_of(*arguments: object) -> float:
    """Run a command, and return the processor seconds of all its processes."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*ROOST, *map(str, arguments)], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _export_rate(data_dir: Path, file: Path) -> float:
    """Return games for each processor second, apart from starting the command."""
    export = partial(_cpu_of, "export", file, "--jsonl", "--data-dir", data_dir)
    starting = export("--until", "2000-01-01")
    return PLAYED / (export() - starting)


def _play_and_archive(data_dir: Path) -> None:
    service, random, file = service_of(data_dir), Random(1), data_dir / "replays.jsonl"
    empty = _memory(data_dir)
    for _ in range(PLAYED):
        stored_games.play(service, "heuristic", random)
    live = _memory(data_dir)
    dispatcher = Dispatcher(service.store.schedule, service.store.clock, task_runner(service).run)
    began = time.process_time()
    while not dispatcher.dispatch("archive"):
        pass
    report("auditing and moving", PLAYED / (time.process_time() - began), "games/CPU s")
    with closing(server_at(url_of(data_dir))) as server:
        of_feed = len(server.call("KEYS", "roost:*:feed*"))
        report("keys left in Redis, apart from the feed's", server.call("DBSIZE") - of_feed, "keys")
    report("a game in Redis, before it moves", (live - empty) / PLAYED / 1000, "kB")
    report("export from the archive", _export_rate(data_dir, file), "games/CPU s")
    (first := data_dir / "first.json").write_text(file.read_text().partition("\n")[0])
    verifying = _cpu_of("verify", file, "--jobs", 1) - _cpu_of("verify", first)
    report("verify", PLAYED / verifying, "games/CPU s")
    service.store.close()


def _copies(games: list[Any], count: int, now_ms: int) -> Iterator[tuple[str, Row, list[Row]]]:
    """Yield the id of an original, and its copy's rows of `games` and `seats`, oldest first."""
    originals = [(game, writes.game_row(game), writes.seat_rows(game)) for game in games]
    random = Random(1)
    for n in range(count):
        (game, row, seats), at = originals[n % len(games)], now_ms - (count - n) * MS_APART
        names = [f"p{number}" for number in random.sample(range(PLAYERS), 2)]
        ladder = f"{(count - n) // (2 * GAMES_A_LADDER):024x}" if n % 2 else ""
        new = {"id": new_id(at * 1000), "ladder": ladder, "at": at}
        summary = game | {"id": new["id"], "ladder": ladder or None, "created_at": timestamp(at)}
        summary["seats"] = [seat | {"name": names[seat["seat"]]} for seat in game["seats"]]
        players = [{"player": player_id(name)} for name in names]
        new_seats = [seat | new | player for seat, player in zip(seats, players, strict=True)]
        yield game["id"], row | new | {"summary": orjson.dumps(summary)}, new_seats


def _fill(data_dir: Path, count: int, now_ms: int) -> None:
    with closing(sqlite3.connect(data_dir / "archive.db")) as db:
        for pragma in ("journal_mode = OFF", "synchronous = OFF", "cache_size = -100000"):
            db.execute(f"PRAGMA {pragma}")
        originals = [orjson.loads(row[0]) for row in db.execute("SELECT summary FROM games")]
        copies = _copies(originals, count - len(originals), now_ms)
        while some := list(islice(copies, 5000)):
            db.executemany(
                "INSERT INTO logs (id, head, audited, entries)"
                " SELECT ?, head, audited, entries FROM logs WHERE id = ?",
                [(game["id"], original) for original, game, _ in some],
            )
            games, seats = [it[1] for it in some], [row for it in some for row in it[2]]
            for table, rows in (("games", games), ("seats", seats)):
                columns, values = ", ".join(rows[0]), ", ".join(f":{name}" for name in rows[0])
                db.executemany(f"INSERT INTO {table} ({columns}) VALUES ({values})", rows)
        db.commit()


def _page(search: GameSearch, service: Service) -> object:
    return first_page(service.store.game_index.matching(search, None, 51), 50)


def _compare_lists(large: Service, small: Service, now_ms: int) -> None:
    day, ladder = 86_400_000, f"{3:024x}"
    searches = {
        "all games": GameSearch(),
        "by kind": GameSearch(["piou-piou"]),
        "by a kind that nobody has played": GameSearch(["cluk-cluk"]),
        "by player": GameSearch(player="p1"),
        "by player, in a kind that they never played": GameSearch(["cluk-cluk"], player="p1"),
        "one's own": GameSearch(own="p1"),
        "by opponent": GameSearch(player="p1", opponent="p2"),
        "by an opponent never met": GameSearch(player="p1", opponent="ada"),
        "by winner": GameSearch(winner="p1"),
        "by loser": GameSearch(loser="p1"),
        "by ladder": GameSearch(ladder=ladder),
        "head to head in a ladder": GameSearch(ladder=ladder, player="p1", opponent="p2"),
        "by day": GameSearch(since=now_ms - 4 * day, until=now_ms - 3 * day),
    }
    works: dict[str, Callable[[Service], object]] = {
        f"a page {name}": partial(_page, search) for name, search in searches.items()
    }
    works["a profile's counts"] = lambda it: it.store.game_index.records("p1")
    for name, work in works.items():
        taken: tuple[list[float], list[float]] = [], []
        for _ in range(31):
            for service, durations in zip((large, small), taken, strict=True):
                began = time.process_time()
                work(service)
                durations.append((time.process_time() - began) * 1000)
        report(name, median(taken[0]), "CPU ms", f"{SMALL:,}", round(median(taken[1]), 2))


def _start_up(data_dir: Path) -> float:
    flags = "--port", "{port}", "--data-dir", str(data_dir), "--workers", "0"
    with running([*ROOST, "serve", *flags, "--web-processes", "1"]) as server:
        return server.cpu_seconds()


def _growth(played: Path, folder: Path) -> None:
    large, small = folders = folder / "large", folder / "small"
    now_ms, sizes = time.time_ns() // 1_000_000, []
    for data_dir, count in ((large, LARGE), (small, SMALL)):
        shutil.copytree(played, data_dir, ignore=shutil.ignore_patterns("*.sock"))
        _fill(data_dir, count, now_ms)
        sizes.append((data_dir / "archive.db").stat().st_size / count / 1000)
    print(f"  With {LARGE:,} games:")
    report("disk for each game", sizes[0], "kB", f"{SMALL:,}", round(sizes[1], 2))
    with ExitStack() as stack:
        for data_dir in folders:
            stack.enter_context(embedded_store(data_dir, print))
        memory = [_memory(data_dir) / 2**20 for data_dir in folders]
        report("Redis's memory", memory[0], "MiB", f"{SMALL:,}", round(memory[1], 2))
        services = [service_of(data_dir) for data_dir in folders]
        for service in services:
            stack.callback(service.store.close)
            service.store.archive.recount()
        _compare_lists(*services, now_ms)
    starts = list(zip(*([_start_up(it) for it in folders] for _ in range(5)), strict=True))
    report("start-up", median(starts[0]), "CPU s", f"{SMALL:,}", round(median(starts[1]), 2))


def main() -> None:
    with bare_store() as played, tempfile.TemporaryDirectory() as folder:
        _play_and_archive(played)
        _growth(played, Path(folder))
