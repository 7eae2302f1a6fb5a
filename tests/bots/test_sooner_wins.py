"""A bot that thinks ahead takes a win now, even if the same win could wait."""

from dataclasses import replace
from itertools import count
from random import Random

import pytest

from domain.bots import search
from roost.starters import search as starter
from tests.bots.positions import staged
from tests.support.manual import examples


def search_against_the_clock(position):
    readings = count()
    return search(position, used=lambda: next(readings) / 200)


def manuals_example(position):
    exec(examples("write-a-bot.md")[1], names := {})
    return names["play"](position)


@pytest.mark.parametrize("seeds", [3, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.parametrize("bot", [search, search_against_the_clock, starter.play, manuals_example])
def test_a_winning_hatch_is_not_put_off(bot, seeds):
    def with_a_nest_to_spare(state):
        hands = ("hen", "hen", "nest", "nest"), ("fox", "hen", "rooster", "rooster")
        return state._replace(hands=hands, eggs=(2, 0), chicks=(2, 0))

    scene = staged("piou-piou", 2, None, with_a_nest_to_spare)
    moves = [bot(replace(scene, random=Random(seed))) for seed in range(seeds)]
    assert moves == [{"type": "hatch"}] * seeds
