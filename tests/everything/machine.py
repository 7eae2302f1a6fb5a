"""The state machine that Hypothesis drives, and the search that runs it from a seed."""

import math
from functools import partial
from random import Random

from hypothesis import HealthCheck, Phase, Verbosity, settings, strategies
from hypothesis import seed as with_seed
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.everything import steps_contests, steps_ladders, steps_operator, steps_play, steps_tables
from tests.everything.invariants import check_a_sample, check_everything
from tests.everything.routes import routes_of
from tests.everything.run import Run
from tests.everything.steps import NAMES, STEPS

STEP_MODULES = (steps_contests, steps_ladders, steps_operator, steps_play, steps_tables)
"""Importing these puts their steps in `STEPS`."""

STEPS_A_SEED = 2400

_STEPS_A_RUN = 400
_DICE = strategies.integers(0, 2**20)


class Everything(RuleBasedStateMachine):
    """Takes steps on a new deployment, and checks the invariants after each.

    It has one rule, which chooses among the steps by weight. With a rule for each step, Hypothesis
    would leave half of them out of each run, and the faults that are wanted need many at once.
    """

    def __init__(self, db, client, seed, findings):
        super().__init__()
        self._store, self._seed, self._findings = (db, client), seed, findings
        self._run, self._is_sound = None, False

    @initialize(dice=_DICE)
    def begin(self, dice):
        run = self._run = Run(*self._store, f"{self._seed} {dice}", self._findings)
        for name in NAMES[:4]:
            steps_operator.register(run, name)
        if not self._findings.routes:
            self._findings.routes = routes_of(run.servers.apps[0])

    @rule(dice=_DICE)
    def take_a_step(self, dice):
        """Take the step that the dice choose. They are mixed, as Hypothesis repeats numbers."""
        run, self._is_sound = self._run, False
        run.dice = Random(f"{run.dice.random()} {dice}")
        run.time.advance(0.05)
        functions, weights = zip(*STEPS.values(), strict=True)
        run.dice.choices(functions, weights)[0](run)
        check_a_sample(run)
        self._findings.steps += 1
        self._is_sound = True

    def teardown(self):
        if self._run:
            try:
                if self._is_sound:
                    check_everything(self._run)
            finally:
                self._run.close()


def search(db, client, findings, seed, steps):
    """Take about so many steps, in runs that each begin with an empty store.

    `db` is the service's connection to that store, and `client` a plain one. A long search goes on
    with the following seeds, so that a late fault can be repeated without all that came before.
    """
    for number, first in enumerate(range(0, steps, STEPS_A_SEED)):
        own = min(steps - first, STEPS_A_SEED)
        findings.origin = f"SEED={seed + number} STEPS={own}"
        options = settings(
            max_examples=math.ceil(own / _STEPS_A_RUN),
            stateful_step_count=min(own, _STEPS_A_RUN),
            deadline=None,
            database=None,
            derandomize=False,
            phases=[Phase.generate],  # shrinking would repeat a run of seconds hundreds of times
            suppress_health_check=list(HealthCheck),
            verbosity=Verbosity.quiet,
        )
        machine = partial(Everything, db, client, seed + number, findings)
        run_state_machine_as_test(with_seed(seed + number)(machine), settings=options)
