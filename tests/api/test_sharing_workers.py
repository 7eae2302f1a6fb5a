"""Workers serve tables with a person first, and are shared by creator."""

from service.storage.redis import due_sets
from service.storage.tasks import Task
from tests.ladders.hosting import HOUSE, host
from workers.dispatcher import Dispatcher

SEARCH = {"bot": "search"}


def jobs(world, queue, count):
    """The ids in the queue's next jobs, which are not run."""
    found = []
    dispatcher = Dispatcher(
        world.service.store.schedule,
        world.clock,
        lambda _, names: found.append([Task.named(queue, name).id for name in names]),
    )
    for _ in range(count):
        dispatcher.dispatch(queue)
    return found


def exhibition(world, creator):
    world.clock.advance(0.01)
    return creator.create(seats=[SEARCH] * 2, bot_delay_ms=0)[-24:]


def table_against_search(world, player):
    world.clock.advance(0.01)
    player.join(game := player.create(seats=[SEARCH, {}], first_seat=0, bot_delay_ms=0))
    return game[-24:]


def test_a_person_and_then_another_creator_go_ahead_of_many_older_exhibitions(world):
    mal, bo = world.player(), world.player()
    first, *_ = [exhibition(world, mal) for _ in range(20)]
    others, attended = exhibition(world, bo), table_against_search(world, world.player())
    assert jobs(world, "search", 2) == [[attended, first], [others]]


def test_one_creators_tables_hold_up_neither_other_people_nor_exhibitions(world):
    mal = world.player()
    for _ in range(15):
        table_against_search(world, mal)
    attended = table_against_search(world, world.player())
    unattended = exhibition(world, world.player())
    served = jobs(world, "search", 5)
    assert attended in served[0]
    assert unattended in served[4]


def test_five_ladders_get_no_more_of_a_job_than_another_authors_one(real_world):
    mal = real_world.player()
    for _ in range(5):
        host(real_world, by=mal, bots=HOUSE)
    ladder = host(real_world, bots=HOUSE)[-24:]
    for task in real_world.scheduled("ladders") * 2:  # start each ladder, then its games
        real_world.tasks.run("ladders", [task.name])
    own = {game["id"] for game in real_world.spectator.see("/v1/games", ladder=ladder)["games"]}
    [job] = jobs(real_world, "ladders", 1)
    assert len(own.intersection(job)) == len(job) // 2 == 4


def test_a_ladders_search_game_that_an_older_release_scheduled_moves_to_its_queue(real_world):
    host(real_world, bots=["search", "random"], concurrency=1)
    real_world.work(["ladders"])
    [task] = real_world.scheduled("search")
    real_world.service.store.schedule.remove(task)
    older = task._replace(queue="ladders")
    real_world.db.call("ZADD", due_sets.key_of(older), 0, older.name)
    real_world.work(["ladders"])
    assert real_world.scheduled("search") == [task]
    assert older not in real_world.scheduled("ladders")


def test_of_two_leases_in_the_same_millisecond_only_one_gets_the_task(world):
    exhibition(world, world.player())
    schedule, tasks, now = world.service.store.schedule, world.scheduled("search"), world.clock.ms()
    assert [len(schedule.lease(tasks, now, now + 5000)) for _ in range(2)] == [1, 0]
