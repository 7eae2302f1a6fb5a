"""Calls that share an exchange with the store still succeed and fail one by one."""

from concurrent.futures import ThreadPoolExecutor

from redis.exceptions import ResponseError

from service.storage.redis.servers import info

CALLERS, CALLS = 16, 100


def test_each_caller_gets_its_own_replies_and_its_own_errors(real_db):
    def caller(number):
        answers = []
        for n in range(CALLS):
            wrong = [("NO-SUCH-COMMAND",)] if number % 4 == 0 else []
            try:
                answers.append(real_db.batch([("ECHO", f"{number}/{n}"), *wrong, ("INCR", number)]))
            except ResponseError:
                answers.append("refused")
        return answers

    reads = int(info(real_db)["total_reads_processed"])
    with ThreadPoolExecutor(CALLERS) as pool:
        answered = list(pool.map(caller, range(CALLERS)))
    reads = int(info(real_db)["total_reads_processed"]) - reads

    for number, answers in enumerate(answered):
        own = [[b"%d/%d" % (number, n), n + 1] for n in range(CALLS)]
        assert answers == (own if number % 4 else ["refused"] * CALLS)
    assert reads < CALLERS * CALLS
